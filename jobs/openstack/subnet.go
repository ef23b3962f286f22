package openstack

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

const subnets collection = "subnet"

var subnetDriver = driver{
	service: infra.Networking,
	unique:  true, // by its range
	find:    subnets.find,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		p := paramsOf[infra.Subnet](o)
		body := fields{"name": o.Name, "network_id": o.Peers[p.Network].ID, "cidr": p.CIDR, "ip_version": 4, "dns_nameservers": nameservers(p)}
		if p.IsIPv6() {
			body["ip_version"], body["ipv6_ra_mode"], body["ipv6_address_mode"] = 6, "slaac", "slaac"
		}
		return subnets.create(ctx, r, o, body)
	},
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return subnets.update(ctx, r, o, fields{"dns_nameservers": nameservers(paramsOf[infra.Subnet](o))})
	},
	delete: subnets.delete,
	read:   subnets.reader(func(n neutronObject, o Object) bool { return !slices.Equal(n.DNS, paramsOf[infra.Subnet](o).DNS) }),
	marked: subnets.marked,
	adopt:  adoptSubnet,
}

// nameservers is never nil, which would be sent as null.
func nameservers(p *infra.Subnet) []string { return append([]string{}, p.DNS...) }
