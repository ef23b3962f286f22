# One of each kind, with names and labels that are hard on a layout.
- {name: net, kind: network, spec: {cidr: 10.7.0.0/24}}
- {name: ssh, kind: security_group, spec: {rules: [{ports: 22}, {ports: 8000-8100, from: "2001:db8:1234:5678:9abc:def0:1234:0/112"}]}}
- {name: data, kind: volume, spec: {size_gb: 10}}
- name: a-server-with-the-longest-name-that-a-label-of-the-dns-can-have
  kind: server
  description: Это описание достаточно длинное, чтобы не поместиться в строку. これは一行に収まらないほど長い説明です。 هذا وصف طويل
  labels: {owner: 北京研究所の分散計算チーム, note: Donaudampfschifffahrtsgesellschaftskapitaenswitwenrentenkasse}
  spec:
    flavor: m1.small
    image: debian-12
    network: net
    security_groups: [ssh]
    volumes: [data]
    uses: [files, db]
    public_ip: true
    ssh_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f test
- {name: wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww, kind: volume, spec: {size_gb: 1, binding: wait_for_first_consumer}}
- {name: files, kind: bucket, spec: {}}
- {name: db, kind: database, spec: {flavor: m1.small, size_gb: 1, network: net}}
- {name: ci, kind: identity, spec: {quota: {servers: 2}}}
- {name: key, kind: credential, spec: {for: files}}
- {name: fleet, kind: pool, spec: {replicas: 2, server: {flavor: m1.tiny, image: debian-12, network: net}}}
- {name: www, kind: endpoint, spec: {targets: [fleet], port: 80, public: {}, hosts: [www.sim.test]}}
- {name: desk, kind: environment, spec: {blueprint: workstation, plan: small, parameters: {image: debian-12}}}
- {name: front-door, kind: address, spec: {}}
- {name: monday, kind: snapshot, spec: {source: data}}
- {name: apart, kind: spread, spec: {}}
- {name: own-image, kind: image, spec: {url: "https://images.sim.test/a/rather/long/path/to/debian-12-genericcloud-amd64.qcow2"}}
