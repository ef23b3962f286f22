package spec

var outputs = map[Kind][]string{
	KindAddress:    {"address_id", "public_ip"},
	KindSpread:     {"server_group_id"},
	KindBucket:     {"container", "region", "url"},
	KindCredential: {"credential_id"},
	KindDatabase:   {"instance_id", "zone", "version", "host", "port", "database", "user"},
	KindEndpoint: {
		"public_url", "internal_url", "public_ip", "private_ip", "load_balancer_id", "public_load_balancer_id", "public_load_balancer_ip",
	},
	KindIdentity:      {"project_id", "user_id", "server_group_id"},
	KindImage:         {"image_id", "min_disk_gb", "min_ram_mb"},
	KindNetwork:       {"network_id", "subnet_id", "router_id", "vlan", "physical_network"},
	KindPool:          {"servers", "config_hash"},
	KindSecurityGroup: {"security_group_id"},
	KindServer:        {"server_id", "zone", "private_ip", "public_ip", "ipv6", "extra_ips", "power"},
	KindSnapshot:      {"snapshot_id", "source_kind", "min_disk_gb", "min_ram_mb"},
	KindVolume:        {"volume_id", "zone", "bootable"},
}

// OutputsOf names the outputs that a resource of the kind may have. An environment has its blueprint's.
func OutputsOf(kind Kind) []string { return outputs[kind] }
