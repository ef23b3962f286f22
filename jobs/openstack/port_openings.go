package openstack

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	sshPort = 22
	// mostOpenings keeps a port's facts small.
	mostOpenings = 50
)

// groupRule is a rule as its group lists it.
type groupRule struct {
	ruleTerms
	Description  string `json:"description"`
	AddressGroup string `json:"remote_address_group_id"`
}

func (r groupRule) letsSSHIn() bool {
	return r.Direction == "ingress" && r.Ethertype == "IPv4" && r.Remote == "" && r.AddressGroup == "" &&
		slices.Contains([]string{"", "0", "6", "tcp"}, r.Protocol) && (r.FirstPort == 0 || r.FirstPort <= sshPort && sshPort <= r.LastPort)
}

// openingsOf finds what lets SSH in to a port besides Slipway's own rules in the groups that it is
// to have. Most ports have none, so their rows are not written for it.
func openingsOf(ctx context.Context, b *reading, port neutronObject, ownGroups []string) (openings infra.Openings, err error) {
	const anywhere = "0.0.0.0/0"
	if port.Filtered != nil && !*port.Filtered {
		return openings.With(infra.Opening{Group: infra.Unfiltered, From: anywhere}), nil
	}
	groups, err := securityGroups.all(ctx, b)
	var found []infra.Opening
	for _, id := range port.Groups {
		own, group := slices.Contains(ownGroups, id), id
		if groups[id].Name == infra.DefaultGroup && !own {
			group = infra.DefaultGroup
		}
		for _, rule := range groups[id].Rules {
			if rule.letsSSHIn() && (!own || !infra.IsMarker(rule.Description)) {
				found = append(found, infra.Opening{Group: group, From: cmp.Or(rule.CIDR, anywhere)})
			}
		}
	}
	slices.SortFunc(found, func(a, b infra.Opening) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Group, b.Group))
	})
	for _, opening := range found[:min(len(found), mostOpenings)] {
		openings = openings.With(opening)
	}
	return openings, err
}
