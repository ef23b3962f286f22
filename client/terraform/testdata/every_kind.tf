# One of each kind, spelt in ways that the portal rewrites.

resource "slipway_network" "net" {
  name        = "net"
  description = "The  shop's network\n"
  labels      = { tier = "back" }
  cidr        = "10.7.0.0/24"
  dns         = ["2001:DB8:0::53"]
  routed      = true
}

resource "slipway_security_group" "ssh" {
  name = "ssh"
  rules = [
    { ports = 22, from = "192.0.2.77/24" },
    { ports = "80-80", protocol = "TCP" },
    { from = "ssh" },
    { protocol = "icmp", description = " For the monitor" },
  ]
}

resource "slipway_volume" "data" {
  name    = "data"
  size_gb = 1
}

resource "slipway_server" "web" {
  name            = "web"
  flavor          = "m1.tiny"
  image           = "debian-12"
  network         = slipway_network.net.name
  security_groups = [slipway_security_group.ssh.name]
  volumes         = [slipway_volume.data.name]
  uses            = []
  public_ip       = false
  ssh_key         = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGb0r9uXk1N0Yc1m4yPq0o7o3kQm0m3m8ZQ0m4m9a1bC  me\n"
  user_data       = "#!/bin/sh\r\necho hush-hush\r\n"
}

resource "slipway_bucket" "files" {
  name            = "files"
  purge_on_delete = true
}

resource "slipway_bucket" "later" {
  name    = "later"
  binding = "wait_for_first_consumer"
}

resource "slipway_database" "db" {
  name    = "db"
  flavor  = "m1.small"
  size_gb = 1
  network = slipway_network.net.name
}

resource "slipway_identity" "ci" {
  name  = "ci"
  quota = { servers = 2 }
}

resource "slipway_credential" "key" {
  name = "key"
  for  = slipway_bucket.files.name
}

resource "slipway_pool" "fleet" {
  name = "fleet"
  server = {
    flavor    = "m1.tiny"
    image     = "debian-12"
    network   = slipway_network.net.name
    user_data = "hush-hush"
  }
}

resource "slipway_endpoint" "www" {
  name    = "www"
  targets = [slipway_pool.fleet.name]
  port    = 80
  public  = { source_ranges = ["198.51.100.7"] }
}

resource "slipway_environment" "store" {
  name                 = "store"
  blueprint            = "bucket"
  sensitive_parameters = { quota_gb = 5 }
}

resource "slipway_image" "golden" {
  name = "golden"
  url  = "https://images.example.org/debian-13.qcow2"
}

resource "slipway_snapshot" "nightly" {
  name   = "nightly"
  source = slipway_volume.data.name
}

resource "slipway_address" "front" {
  name = "front"
}

resource "slipway_spread" "apart" {
  name = "apart"
}
