package kinds

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Takings is how much there is of each of a project's quotas, by the names of infra.Quota.
type Takings map[string]int

// Add counts more, so many times.
func (t Takings) Add(more Takings, times int) {
	for quota, amount := range more {
		t[quota] += amount * times
	}
}

// TakingsOf is what a Usage comes to in a project's quota. It leaves out what is Unknown.
func TakingsOf(uses spec.Usage) Takings {
	takings := Takings{}
	for _, key := range spec.QuotaKeys {
		if amount := uses[key]; amount > 0 && key == "ram_gb" {
			takings["ram_mb"] = int(amount * 1024)
		} else if amount > 0 {
			takings[key] = int(amount)
		}
	}
	return takings
}

// Takes is what one object counts for in its project's quota.
func Takes(params infra.Params, inventory *infra.Inventory) Takings {
	switch params := params.(type) {
	case *infra.Server:
		takings := TakingsOf(flavorUses(inventory, params.Flavor))
		takings["servers"] = 1
		return takings
	case *infra.Keypair:
		return Takings{"key_pairs": 1}
	case *infra.ServerGroup:
		return Takings{"server_groups": 1}
	case *infra.Database:
		return Takings{"databases": 1, "database_gb": params.SizeGB}
	case *infra.VolumeSnapshot:
		return Takings{"snapshots": 1}
	case *infra.Volume:
		return Takings{"volumes": 1, "volume_gb": params.SizeGB}
	case *infra.Network:
		return Takings{"networks": 1}
	case *infra.Subnet:
		return Takings{"subnets": 1}
	case *infra.Router:
		return Takings{"routers": 1}
	case *infra.Port, *infra.RouterInterface:
		return Takings{"ports": 1}
	case *infra.Balancer:
		return Takings{"load_balancers": 1, "ports": 1}
	case *infra.FloatingIP:
		return Takings{"public_ips": 1}
	case *infra.SecurityGroup:
		return Takings{"security_groups": 1, "security_group_rules": 2} // Neutron lets all traffic out, in IPv4 and IPv6
	case *infra.Rule:
		return Takings{"security_group_rules": 1}
	default:
		return nil
	}
}

// PoolTakes is how much more a pool is to have of each quota, which may be less than none, and what a
// roll would like beside that. The pool is given its Children.
func PoolTakes(r Resource) (more, surge Takings) {
	s, was := specs[spec.Pool](r)
	takes := func(server *spec.Server) Takings {
		takings := TakingsOf(serverUses(Resource{Spec: server, Inventory: r.Inventory}))
		takings["ports"], takings["volumes"] = 1+len(server.ExtraNetworks), min(1, server.BootDiskGB)
		if server.SSHKey != "" {
			takings["key_pairs"] = 1
		}
		return takings
	}
	scale, busy := 0, false
	if r.Stored != nil {
		scale, busy = r.Stored.Scale, r.Stored.State.Busy() && !r.Stored.Doomed
	}
	more, surge = Takings{}, Takings{}
	size, outdated := s.Size(scale), 0
	more.Add(takes(&s.Server), size)
	if busy { // the request at work has reserved all that the old spec takes
		more.Add(takes(&was.Server), -was.Size(scale))
	}
	for _, child := range r.Children {
		if !child.main().MayExist() || child.main().Damage == models.DamageLost {
			continue
		}
		if child.Labels[ConfigHash] != s.ConfigHash(r.Stored.Salt) {
			outdated++
		}
		if !busy {
			more.Add(takes(child.Spec.(*spec.Server)), -1)
		}
	}
	surge.Add(takes(&s.Server), min(outdated, size, max(1, s.Slack(size))))
	return more, surge
}

// IdentityLimit is one quota of an identity's project, in each region: -1 for none. It is not known until
// the cloud's default has been read, if neither the identity nor the operator names one.
func IdentityLimit(identity *spec.Identity, key string, policy spec.Policy, inventory *infra.Inventory) (limit int, known bool) {
	if limit, known = identity.Quota[key]; known {
		return limit, true
	}
	return policy.Ceiling(key, inventory)
}

// identityUses has the whole quota, of every region. One with no bound is Unknown.
func identityUses(r Resource) spec.Usage {
	if r.Action.Tends() && r.Stored != nil {
		return r.Stored.WillUse // a rotation leaves the quota as it is, whatever the defaults are by now
	}
	s, _ := specs[spec.Identity](r)
	uses := spec.Usage{"identities": 1}
	for service, keys := range infra.QuotaKeys {
		for _, key := range keys {
			for _, region := range r.Cloud.Regions {
				inventory := region.Inventory
				if inventory.Lacks(service) || service == infra.Networking && inventory.Knows(service) && !inventory.Routers {
					continue
				}
				limit, known := IdentityLimit(s, key, r.Policy, inventory)
				if !known || limit < 0 {
					uses[models.QuotaPrefix+key] = Unknown
					break
				}
				uses[models.QuotaPrefix+key] += float64(limit)
			}
		}
	}
	return uses
}
