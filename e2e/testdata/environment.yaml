# Three servers, each with a volume and a public address: 22 objects in the cloud.
resources:
  - {name: net, kind: network, spec: {cidr: 10.42.0.0/24}}
  - {name: web, kind: security_group, spec: {rules: [{ports: 22}, {ports: 443}]}}
  - {name: data-a, kind: volume, spec: &disk {size_gb: 1}}
  - {name: data-b, kind: volume, spec: *disk}
  - {name: data-c, kind: volume, spec: *disk}
  - name: node-a
    kind: server
    spec: &node
      flavor: m1.small
      image: debian-12
      zone: zone-b
      network: net
      security_groups: [web]
      public_ip: true
      volumes: [data-a]
  - {name: node-b, kind: server, spec: {<<: *node, volumes: [data-b]}}
  - {name: node-c, kind: server, spec: {<<: *node, volumes: [data-c]}}
