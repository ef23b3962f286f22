package server

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

func (o regionOffer) endpoints() string {
	answer := "yes (providers: " + strings.Join(o[infra.Balancers].Providers, ", ") + ")"
	if len(o[infra.Balancers].Providers) == 0 {
		answer = "no: Octavia shows this account no provider; most clouds want the role load-balancer_member"
	}
	return cmp.Or(o.without(infra.Balancers, infra.Networking), answer)
}

// hosts is for the default region, where all records are made.
func (o regionOffer) hosts(wanted []string) string {
	own := o[infra.DNS].DNSZones
	lacks := slices.DeleteFunc(slices.Clone(wanted), func(zone string) bool { return slices.Contains(own, zone) })
	has := slices.DeleteFunc(slices.Clone(wanted), func(zone string) bool { return slices.Contains(lacks, zone) })
	answer := "yes, under " + strings.Join(has, ", ")
	switch {
	case len(wanted) == 0:
		answer = "no: --dns-zones is not set; the project's zones: " + joinOr(own, "none")
	case len(has) == 0:
		answer = "no: the project has none of --dns-zones (" + strings.Join(lacks, ", ") + "); it has " + joinOr(own, "none")
	case len(lacks) > 0:
		answer += "; of --dns-zones, the project lacks " + strings.Join(lacks, ", ")
	}
	return cmp.Or(o.without(infra.DNS), answer)
}
