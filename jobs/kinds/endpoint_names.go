package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var impliedPorts = map[string]int{"http": 80, "https": 443}

// face is how one side is reached.
type face struct {
	side string
	url  infra.URLPattern
	// at is the key of the object that has the side's address.
	at string
}

// hostsLeadTo is the key of the object whose address the hosts have.
func hostsLeadTo(s *spec.Endpoint) string {
	if s.HasPublicAddress() {
		return publicAddressKey
	}
	return balancerKey
}

func faces(s *spec.Endpoint) (all []face) {
	add := func(side, url, at string) {
		host := infra.AddressHole
		if len(s.Hosts) > 0 && at == hostsLeadTo(s) {
			host = s.Hosts[0]
		}
		if s.Port != impliedPorts[s.Protocol] {
			host = fmt.Sprintf("%s:%d", host, s.Port)
		}
		all = append(all, face{side, infra.URLPattern(cmp.Or(url, s.Protocol+"://"+host)), at})
	}
	if s.Public != nil {
		add("public", s.Public.URL, hostsLeadTo(s))
	}
	if s.Internal != nil {
		add("internal", s.Internal.URL, balancerKey)
	}
	return all
}

func recordObjects(r Resource, s *spec.Endpoint) (records []Object) {
	target := r.ref(hostsLeadTo(s))
	for _, host := range s.Hosts {
		records = append(records, Object{
			Key: "host:" + host, Label: "DNS record (" + host + ")", Needs: []infra.Ref{target}, Portal: true, Region: r.Cloud.DefaultRegion(),
			Params: &infra.Record{Zone: r.Policy.ZoneOf(host), Host: host, Target: target},
		})
	}
	return records
}

func catalogObjects(r Resource, s *spec.Endpoint) []Object {
	if s.Catalog == nil {
		return nil
	}
	service := r.ref("catalog")
	objects := []Object{{
		Key: "catalog", Label: "catalog entry", Params: &infra.CatalogService{ServiceType: s.Catalog.Type, Name: cmp.Or(s.Catalog.Name, r.Name)},
	}}
	for _, f := range faces(s) {
		if s.Catalog.Path != "" {
			f.url = infra.URLPattern(strings.TrimRight(string(f.url), "/") + s.Catalog.Path)
		}
		// It is no part of its service: it holds its address, and so must be able to go first.
		objects = append(objects, Object{
			Key: "catalog:" + f.side, Label: f.side + " catalog URL", Needs: []infra.Ref{service, r.ref(f.at)},
			Params: &infra.CatalogEndpoint{Service: service, Interface: f.side, Region: r.Region, URL: f.url, Target: r.ref(f.at)},
		})
	}
	for i := range objects {
		objects[i].Portal, objects[i].Region = true, r.Cloud.DefaultRegion()
	}
	return objects
}

func endpointOutputs(seen map[string]infra.Seen) map[string]string {
	main, public := seen[balancerKey], seen[publicPrefix+balancerKey]
	return map[string]string{
		"load_balancer_id": main.ID, "private_ip": main.Facts.Address, "public_ip": seen[publicAddressKey].Facts.Address,
		"public_load_balancer_id": public.ID, "public_load_balancer_ip": public.Facts.Address,
	}
}

func endpointURLs(of spec.Spec, seen map[string]infra.Seen) map[string]string {
	urls := map[string]string{}
	for _, f := range faces(of.(*spec.Endpoint)) {
		urls[f.side+"_url"] = f.url.With(seen[f.at].Facts.Address)
	}
	return urls
}
