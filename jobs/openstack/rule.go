package openstack

import (
	"context"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const rules collection = "security_group_rule"

var ruleDriver = driver{
	service: infra.Networking,
	unique:  true,
	find:    findRule,
	create:  createRule,
	delete:  rules.delete,
	read:    rules.reader(nil),
	marked:  rules.marked,
	adopt:   adoptRule,
}

// ruleTerms is what Neutron compares when it refuses a rule as a duplicate.
type ruleTerms struct {
	Group     string `json:"security_group_id"`
	Direction string `json:"direction"`
	Ethertype string `json:"ethertype"`
	Protocol  string `json:"protocol"`
	FirstPort int    `json:"port_range_min"`
	LastPort  int    `json:"port_range_max"`
	CIDR      string `json:"remote_ip_prefix"`
	Remote    string `json:"remote_group_id"`
}

func termsOf(o Object) ruleTerms {
	p := paramsOf[infra.Rule](o)
	terms := ruleTerms{o.Peers[p.Group].ID, p.Direction, "IPv4", p.Protocol, p.FirstPort, p.LastPort, p.CIDR, o.Peers[p.Remote].ID}
	if strings.Contains(p.CIDR, ":") {
		terms.Ethertype = "IPv6"
		if p.Protocol == "icmp" {
			terms.Protocol = "ipv6-icmp"
		}
	}
	return terms
}

// plain spells "anywhere" and "every port" in one way.
func (t ruleTerms) plain() ruleTerms {
	if strings.HasSuffix(t.CIDR, "/0") {
		t.CIDR = ""
	}
	if t.FirstPort == 1 && t.LastPort == 65535 {
		t.FirstPort, t.LastPort = 0, 0
	}
	return t
}

func createRule(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if err := checkOwnGroup(o); err != nil {
		return infra.Seen{}, err
	}
	t := termsOf(o)
	body := fields{"security_group_id": t.Group, "direction": t.Direction, "ethertype": t.Ethertype}.
		set("protocol", t.Protocol).set("remote_ip_prefix", t.CIDR).set("remote_group_id", t.Remote)
	if t.FirstPort != 0 {
		body["port_range_min"], body["port_range_max"] = t.FirstPort, t.LastPort
	}
	return rules.create(ctx, r, o, body)
}

// findRule also takes an equal rule without the marker: it is part of our group, and the wanted
// one cannot be made beside it.
func findRule(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	type rule struct {
		ruleTerms
		ID          string `json:"id"`
		Description string `json:"description"`
	}
	if checkOwnGroup(o) != nil {
		return nil, nil //nolint:nilerr // no rule of such a group is ours
	}
	wanted := termsOf(o)
	listed, err := list[rule](ctx, r, infra.Networking, rules.path(), "security_group_rules", url.Values{"security_group_id": {wanted.Group}})
	var found []infra.Seen
	for _, rule := range listed {
		if rule.Group == wanted.Group && (rule.Description == o.Marker || rule.plain() == wanted.plain()) {
			found = append(found, infra.Seen{ID: rule.ID, Phase: infra.Ready})
		}
	}
	return found, err
}
