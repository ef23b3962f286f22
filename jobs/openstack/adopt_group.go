package openstack

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

func adoptSecurityGroup(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	group, err := securityGroups.getOurs(ctx, r, o.Import)
	seen := group.seen()
	seen.Shared = group.Name == "default" // it is every team's, and only the cloud's admin can delete it
	return seen, err
}

// checkOwnGroup keeps one team from opening or closing the ports of all the others' servers.
func checkOwnGroup(o Object) error {
	if o.Peers[paramsOf[infra.Rule](o).Group].Shared {
		return refusal("all teams share the project's default group, so its spec can have no rules: put them in a group of the team's own")
	}
	return nil
}

func adoptRule(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if err := checkOwnGroup(o); err != nil {
		return infra.Seen{}, err
	}
	p := paramsOf[infra.Rule](o)
	group := o.Peers[p.Group].ID
	wanted := infra.HeldRule{
		Direction: p.Direction, Protocol: p.Protocol, FirstPort: p.FirstPort, LastPort: p.LastPort, CIDR: p.CIDR, Remote: o.Peers[p.Remote].ID,
	}
	listed, err := listRules(ctx, r, url.Values{"security_group_id": {group}})
	if err != nil {
		return infra.Seen{}, listFailed(err)
	}
	for _, rule := range listed {
		if held, ok := rule.held(); ok && rule.Group == group && held == wanted {
			return infra.Seen{ID: rule.ID, Phase: infra.Ready}, nil
		}
	}
	return infra.Seen{}, refusal("the group has no such rule: import it without, and add the rule afterwards")
}

// neutronRule is a rule that anyone may have written.
type neutronRule struct {
	ID        string `json:"id"`
	Group     string `json:"security_group_id"`
	Direction string `json:"direction"`
	Ethertype string `json:"ethertype"`
	Protocol  string `json:"protocol"`
	// For ICMP these are a type and a code, and 0 is one of them.
	FirstPort    *int   `json:"port_range_min"`
	LastPort     *int   `json:"port_range_max"`
	CIDR         string `json:"remote_ip_prefix"`
	Remote       string `json:"remote_group_id"`
	AddressGroup string `json:"remote_address_group_id"`
}

func listRules(ctx context.Context, r *Region, query url.Values) ([]neutronRule, error) {
	return list[neutronRule](ctx, r, infra.Networking, rules.path(), "security_group_rules", query)
}

// protocols has Neutron's spellings of those that a spec can name.
var protocols = map[string]string{
	"": "", "0": "", "tcp": "tcp", "6": "tcp", "udp": "udp", "17": "udp",
	"icmp": "icmp", "1": "icmp", "ipv6-icmp": "icmp", "icmpv6": "icmp", "58": "icmp",
}

// held puts the rule as params would, if they can.
func (n neutronRule) held() (rule infra.HeldRule, ok bool) {
	rule = infra.HeldRule{Direction: n.Direction, Remote: n.Remote}
	if rule.Protocol, ok = protocols[strings.ToLower(n.Protocol)]; !ok || n.AddressGroup != "" {
		return rule, false
	}
	if n.FirstPort != nil || n.LastPort != nil {
		if rule.Protocol != "tcp" && rule.Protocol != "udp" || n.FirstPort == nil || n.LastPort == nil || *n.FirstPort < 1 {
			return rule, false
		}
		if *n.FirstPort > 1 || *n.LastPort < 65535 {
			rule.FirstPort, rule.LastPort = *n.FirstPort, *n.LastPort
		}
	}
	if n.Remote != "" {
		return rule, n.Ethertype == "IPv4"
	}
	anywhere := "0.0.0.0/0"
	if n.Ethertype == "IPv6" {
		anywhere = "::/0"
	}
	prefix, err := netip.ParsePrefix(cmp.Or(n.CIDR, anywhere))
	rule.CIDR = prefix.Masked().String()
	return rule, err == nil
}
