package kinds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func checkEndpoint(r Resource, report Report) {
	s, was := specs[spec.Endpoint](r)
	name, network := targetsNetwork(r, s)
	for i, target := range s.Targets {
		if other := networkOf(r.Linked[target]); other != "" && other != name {
			report(fmt.Sprintf("targets[%d]", i), fmt.Errorf("%s is on the network %s, and the targets before it are on %s: all must be on one", target, other, name))
		}
	}
	if network != nil && s.HasPublicAddress() {
		report.check("public", checkRouted(r.Inventory, name, network, was.HasPublicAddress() && !r.remakes(publicAddressKey)))
	}
	if r.requires(infra.Balancers, "load balancers", "", report) {
		checkChoice(report, "public.provider", "provider", providerOf(s.Public), providerOf(was.Public), r.Inventory.Providers)
		checkChoice(report, "internal.provider", "provider", providerOf(s.Internal), providerOf(was.Internal), r.Inventory.Providers)
	}
	for i, host := range s.Hosts {
		if !slices.Contains(was.Hosts, host) || r.remakes(hostKey(host)) {
			report.check(fmt.Sprintf("hosts[%d]", i), checkHost(r, host))
		}
	}
	switch {
	case s.Catalog == nil || was.Catalog != nil && was.Catalog.Type == s.Catalog.Type || r.Cloud == nil:
	case !report.check("catalog", r.mayAdminister("catalog entries")):
	case slices.Contains(r.Cloud.ServiceTypes, s.Catalog.Type):
		report("catalog.type", fmt.Errorf("the cloud already has a service of the type %q, and clients could be led to the wrong one", s.Catalog.Type))
	}
}

func providerOf(side *spec.Override) string {
	if side == nil {
		return ""
	}
	return side.Provider
}

func checkHost(r Resource, host string) error {
	zones, zone, inventory := r.Policy.DNSZones, r.Policy.ZoneOf(host), r.Cloud.Inventory("")
	switch {
	case len(zones) == 0:
		return errors.New("this portal has no DNS zones to give names in: an admin must start it with --dns-zones")
	case zone == "":
		return fmt.Errorf("%s is not a name under the portal's zones, which are %s", host, models.Enumerate(zones, 10))
	case inventory.Lacks(infra.DNS):
		return errors.New("this cloud has no DNS: it does not run Designate")
	case inventory.Knows(infra.DNS):
		return infra.OneOf("DNS zone", zone, inventory.DNSZones)
	default:
		return nil
	}
}

func endpointClaims(r Resource) (claims []Claim) {
	s, _ := specs[spec.Endpoint](r)
	for i, host := range s.Hosts {
		claims = append(claims, Claim{Field: fmt.Sprintf("hosts[%d]", i), Name: "host " + host, Key: hostKey(host)})
	}
	if s.Catalog != nil && r.Cloud != nil {
		claims = append(claims, Claim{Field: "catalog.type", Name: "service type " + s.Catalog.Type + " on " + r.Cloud.Name})
	}
	return claims
}

func endpointIsForAdmins(of spec.Spec) string {
	if s, ok := of.(*spec.Endpoint); ok && s.Catalog != nil {
		return "is in the cloud's catalog, which every user of the cloud trusts"
	}
	return ""
}
