title: Project
description: A project of your own in the cloud, with credentials and a private network.

parameters:
  type: object
  properties:
    cidr:
      title: Address range
      description: The addresses of its network.
      type: string
      default: 10.0.0.0/24
    rotate_every:
      title: Rotate the credential every
      description: Such as 30d. Leave it empty for never.
      type: string
    physical:
      title: VLAN
      description: Make the network a VLAN of the data centre.
      type: boolean

plans:
  standard:
    title: Standard
    description: A routed private network, and the quota that the operator has set.
    fixed:
      physical: false
  vlan:
    title: With a VLAN
    description: Its network is a VLAN of the data centre.
    fixed:
      physical: true

resources:
  - name: project
    kind: identity
    spec:
      rotate_every: ${parameters.rotate_every}
  - name: net
    kind: network
    identity: project
    spec:
      cidr: ${parameters.cidr}
      physical: ${parameters.physical}

outputs:
  identity: ${resources.project.name}
  network: ${resources.net.name}
  project_id: ${resources.project.project_id}
  network_id: ${resources.net.network_id}
  vlan: ${resources.net.vlan}

overrides:
  - project.roles
  - project.quota
  - project.rotation_overlap
  - net.dns
  - net.routed
  - net.external_network

bind: [project]
