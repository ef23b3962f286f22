package openstack

import (
	"cmp"
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

// A balancer is made bare, and each part by a call of its own. Some releases accept a whole tree in
// one call, and then leave it PENDING_CREATE for good.
var balancers = octaviaType{
	noun: "loadbalancer", deleteQuery: "?cascade=true",
	fixed: func(o Object) fields {
		p := paramsOf[infra.Balancer](o)
		return fields{"vip_subnet_id": cmp.Or(o.Peers[p.Subnet].Facts.SubnetID, o.Peers[p.Subnet].ID)}.set("provider", p.Provider)
	},
	settings: func(o Object) fields {
		p := paramsOf[infra.Balancer](o)
		return fields{"description": p.Description, "tags": p.Tags}
	},
}

var listeners = octaviaType{
	noun: "listener", unique: true, // by its port
	fixed: func(o Object) fields {
		p := paramsOf[infra.Listener](o)
		return fields{"loadbalancer_id": o.Peers[p.Balancer].ID, "protocol": p.Protocol, "protocol_port": p.Port}
	},
	settings: func(o Object) fields {
		p := paramsOf[infra.Listener](o)
		return fields{
			"default_pool_id": o.Peers[p.Pool].ID, "allowed_cidrs": append([]string{}, p.SourceRanges...),
			"timeout_client_data": p.IdleMS, "timeout_member_data": p.IdleMS,
		}
	},
}

var balancerPools = octaviaType{
	noun: "pool",
	fixed: func(o Object) fields {
		p := paramsOf[infra.BalancerPool](o)
		algorithm := "ROUND_ROBIN"
		if o.Peers[p.Balancer].Facts.Provider == "ovn" {
			algorithm = "SOURCE_IP_PORT" // the only one that it has
		}
		return fields{"loadbalancer_id": o.Peers[p.Balancer].ID, "protocol": p.Protocol, "lb_algorithm": algorithm}
	},
	settings: func(o Object) fields {
		if persistence := paramsOf[infra.BalancerPool](o).Persistence; persistence != "" {
			return fields{"session_persistence": map[string]any{"type": persistence}}
		}
		return fields{"session_persistence": nil}
	},
}

var monitors = octaviaType{
	noun: "healthmonitor", unique: true, // by its pool
	fixed: func(o Object) fields {
		p := paramsOf[infra.Monitor](o)
		return fields{"pool_id": o.Peers[p.Pool].ID, "type": p.Check}
	},
	settings: func(o Object) fields {
		settings := fields{"delay": 5, "timeout": 3, "max_retries": 2, "max_retries_down": 3}
		if paramsOf[infra.Monitor](o).Check == "HTTP" {
			// A server that redirects, or wants a sign-in, is up.
			settings["http_method"], settings["url_path"], settings["expected_codes"] = "GET", "/", "200-499"
		}
		return settings
	},
}

var members = octaviaType{
	noun: "member", unique: true, // by its address and port
	pool: func(o Object) string { return o.Peers[paramsOf[infra.Member](o).Pool].ID },
	fixed: func(o Object) fields {
		p := paramsOf[infra.Member](o)
		return fields{"address": o.Peers[p.Port].Facts.Address, "protocol_port": p.TargetPort}
	},
	settings: func(Object) fields { return fields{"weight": 1} },
}

// providers is empty if the project may not use Octavia.
func (r *Region) providers(ctx context.Context) (names []string, err error) {
	listed, err := list[entity](ctx, r, infra.Balancers, "lbaas/providers", "providers", nil)
	for _, provider := range listed {
		names = append(names, provider.Name)
	}
	return names, optional(err)
}
