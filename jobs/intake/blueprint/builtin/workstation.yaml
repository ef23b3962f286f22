title: Workstation
description: A server that you reach by SSH, with a data volume that outlives a change of its image.

parameters:
  type: object
  required: [image]
  properties:
    image:
      title: Image
      description: What it boots.
      type: string
      format: image
    flavor:
      title: Size
      type: string
      format: flavor
    ssh_key:
      title: SSH key
      description: Your public key.
      type: string
      format: ssh-key
    data_gb:
      title: Data volume (GB)
      description: It can grow later, and never shrinks.
      type: integer
      minimum: 1
    ssh_from:
      title: Allow SSH from
      description: An address or a range.
      type: string
      minLength: 1
      default: 0.0.0.0/0
    user_data:
      title: Start-up script
      description: A cloud-init file or script, run at the first boot.
      type: string
      format: multiline
      writeOnly: true

plans:
  small:
    title: Small
    description: A small server and 10 GB of data.
    defaults: {flavor: m1.small, data_gb: 10}
  large:
    title: Large
    description: A large server and 100 GB of data.
    defaults: {flavor: m1.large, data_gb: 100}

resources:
  - name: net
    kind: network
    spec:
      cidr: 10.0.0.0/24
  - name: ssh
    kind: security_group
    spec:
      rules:
        - ports: 22
          from: ${parameters.ssh_from}
  - name: data
    kind: volume
    spec:
      size_gb: ${parameters.data_gb}
      binding: wait_for_first_consumer
  - name: server
    kind: server
    spec:
      flavor: ${parameters.flavor}
      image: ${parameters.image}
      ssh_key: ${parameters.ssh_key}
      user_data: ${parameters.user_data}
      network: net
      security_groups: [ssh]
      volumes: [data]
      public_ip: true

outputs:
  address: ${resources.server.public_ip}
  zone: ${resources.server.zone}

overrides:
  - server.zone
  - server.boot_disk_gb
  - data.type
  - ssh.rules
  - net.cidr
  - net.dns
  - net.external_network
