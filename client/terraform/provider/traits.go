package provider

import "github.com/slipway-portal/slipway/models/spec"

// traits is what a spec does not tell about its kind. A kind works without any.
type traits struct {
	credentials bool
	// upgrades is set if the catalog may offer a newer version.
	upgrades bool
	// fixed names the fields that only a new resource can have otherwise.
	fixed []string
	// sources says what an output, "credentials" or "upgrade" is read from. One that is not listed may
	// change with anything.
	sources map[string]source
}

// source is the keys of objects, and the fields of the spec. A key stands also for those that go on after a colon.
type source struct{ objects, fields []string }

func from(objects ...string) source { return source{objects: objects} }

var endpointURL = source{
	objects: []string{"endpoint", "public:endpoint", "floating_ip", "host"},
	fields:  []string{"port", "protocol", "public", "internal", "hosts", "catalog"},
}

var traitsOf = map[spec.Kind]traits{
	spec.KindAddress: {sources: map[string]source{"address_id": from("address"), "public_ip": from("address")}},
	spec.KindBucket: {credentials: true, sources: map[string]source{
		"container": from("bucket"), "region": from("bucket"), "url": from("bucket"), "credentials": from("bucket"),
	}},
	spec.KindCredential: {credentials: true, fixed: []string{"for"}},
	spec.KindDatabase: {credentials: true, sources: map[string]source{
		"instance_id": from("database"), "zone": from("database"), "version": from("database"), "host": from("database"),
		"port": from("database"), "database": from("database"), "user": from("database"), "credentials": from("database"),
	}},
	spec.KindEndpoint: {sources: map[string]source{
		"load_balancer_id": from("endpoint"), "private_ip": from("endpoint"), "public_ip": from("floating_ip"),
		"public_load_balancer_id": from("public:endpoint"), "public_load_balancer_ip": from("public:endpoint"),
		"public_url": endpointURL, "internal_url": endpointURL,
	}},
	spec.KindEnvironment: {upgrades: true, fixed: []string{"blueprint"}, sources: map[string]source{"upgrade": {fields: []string{"version"}}}},
	spec.KindIdentity: {credentials: true, sources: map[string]source{
		"project_id": from("identity"), "user_id": from("user"), "server_group_id": from("server_group"), "credentials": from("credential"),
	}},
	spec.KindImage: {sources: map[string]source{"image_id": {fields: []string{"url", "disk_format"}}}},
	spec.KindNetwork: {sources: map[string]source{
		"network_id": from("network"), "subnet_id": from("network", "subnet"), "router_id": from("router"),
		"vlan": from("network"), "physical_network": from("network"),
	}},
	spec.KindPool:          {sources: map[string]source{"config_hash": {fields: []string{"server"}}}},
	spec.KindSecurityGroup: {sources: map[string]source{"security_group_id": from("security_group")}},
	spec.KindServer: {sources: map[string]source{
		"server_id": from("server"), "zone": from("server"), "private_ip": from("port"), "public_ip": from("floating_ip"),
		"ipv6": from("port"), "extra_ips": from("port"),
		"power": {objects: []string{"server"}, fields: []string{"power", "flavor"}},
	}},
	spec.KindSnapshot: {fixed: []string{"source"}, sources: map[string]source{
		"snapshot_id": from("snapshot"), "source_kind": from("snapshot"), "min_disk_gb": from("snapshot"), "min_ram_mb": from("snapshot"),
	}},
	spec.KindVolume: {sources: map[string]source{"volume_id": from("volume"), "zone": from("volume"), "bootable": from("volume")}},
}
