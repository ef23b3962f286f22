package infra

import "fmt"

// quotaTerms has, for each name that a Quota may have, who keeps it and what it counts.
var quotaTerms = map[string]struct {
	service   Service
	one, many string
}{
	"servers": {Compute, "server", "servers"}, "vcpus": {Compute, "vCPU", "vCPUs"}, "ram_mb": {Compute, "MB of memory", "MB of memory"},
	"key_pairs": {Compute, "key pair", "key pairs"}, "server_groups": {Compute, "server group", "server groups"},
	"volumes": {Storage, "volume", "volumes"}, "volume_gb": {Storage, "GB of volumes", "GB of volumes"},
	"snapshots": {Storage, "volume snapshot", "volume snapshots"}, "load_balancers": {Balancers, "load balancer", "load balancers"},
	"databases": {Databases, "database", "databases"}, "database_gb": {Databases, "GB of databases", "GB of databases"},
	"networks": {Networking, "network", "networks"}, "subnets": {Networking, "subnet", "subnets"}, "ports": {Networking, "port", "ports"},
	"routers": {Networking, "router", "routers"}, "public_ips": {Networking, "public address", "public addresses"},
	"security_groups":      {Networking, "security group", "security groups"},
	"security_group_rules": {Networking, "security group rule", "security group rules"},
}

// QuotaService is the service that keeps a quota.
func QuotaService(name string) Service { return quotaTerms[name].service }

// QuotasOf names the quotas that a service keeps.
func QuotasOf(service Service) (names []string) {
	for name, terms := range quotaTerms {
		if terms.service == service {
			names = append(names, name)
		}
	}
	return names
}

// QuotaAmount puts an amount of a quota in words, such as "3 vCPUs".
func QuotaAmount(name string, amount int) string {
	if amount == 1 {
		return "1 " + quotaTerms[name].one
	}
	return fmt.Sprint(amount, " ", quotaTerms[name].many)
}
