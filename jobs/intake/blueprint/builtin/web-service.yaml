title: Web service
description: >
  Servers that are kept up and replaced one by one, behind a public address, with a database and a
  bucket that are made where the first server lands.

parameters:
  type: object
  required: [image]
  properties:
    image:
      title: Image
      description: What each server boots.
      type: string
      format: image
    flavor:
      title: Size
      description: The size of each server.
      type: string
      format: flavor
    replicas:
      title: Servers
      type: integer
      minimum: 1
      maximum: 100
    user_data:
      title: Start-up script
      description: A cloud-init file or script that starts your service. A change of it replaces the servers, one by one.
      type: string
      format: multiline
      writeOnly: true
      default: |
        #!/bin/sh
        mkdir -p /srv/www && hostname >/srv/www/index.html
        systemd-run python3 -m http.server 8080 --directory /srv/www
    port:
      title: Port
      description: Where your service listens on each server. Visitors come to port 80.
      type: integer
      minimum: 1
      maximum: 65535
      default: 8080
    database:
      title: Database
      description: A MySQL database, which the servers are told how to reach.
      type: boolean
      default: true
    database_flavor:
      title: Size of the database's server
      type: string
      format: flavor
      default: m1.small
    database_gb:
      title: Database disk (GB)
      description: It can grow later, and never shrinks.
      type: integer
      minimum: 1
    bucket:
      title: Bucket
      description: Object storage, which the servers are told how to reach.
      type: boolean
      default: true
    purge_on_delete:
      title: Delete the bucket's objects with it
      description: If not, a delete waits until the bucket is empty.
      type: boolean
      default: false

plans:
  small:
    title: Small
    description: Two small servers and a database of 1 GB.
    defaults: {flavor: m1.small, replicas: 2, database_gb: 1}
  large:
    title: Large
    description: Four medium servers and a database of 20 GB.
    defaults: {flavor: m1.medium, replicas: 4, database_gb: 20}

resources:
  - name: net
    kind: network
    spec:
      cidr: 10.0.0.0/24
  - name: http
    kind: security_group
    spec:
      rules:
        - ports: ${parameters.port}
  - name: db
    kind: database
    when: ${parameters.database}
    spec:
      flavor: ${parameters.database_flavor}
      size_gb: ${parameters.database_gb}
      network: net
      binding: wait_for_first_consumer
  - name: files
    kind: bucket
    when: ${parameters.bucket}
    spec:
      purge_on_delete: ${parameters.purge_on_delete}
      binding: wait_for_first_consumer
  - name: app
    kind: pool
    spec:
      replicas: ${parameters.replicas}
      server:
        flavor: ${parameters.flavor}
        image: ${parameters.image}
        user_data: ${parameters.user_data}
        network: net
        security_groups: [http]
        uses: [db, files]
  - name: front
    kind: endpoint
    spec:
      targets: [app]
      port: 80
      target_port: ${parameters.port}
      public: {}

outputs:
  url: ${resources.front.public_url}
  database_host: ${resources.db.host}
  bucket_url: ${resources.files.url}

overrides:
  - app.server.ssh_key
  - app.server.zone
  - app.server.boot_disk_gb
  - app.max_unavailable
  - front.hosts
  - front.public
  - db.version
  - files.quota_gb
  - net.cidr
  - net.dns
  - net.external_network

bind: [db, files]
