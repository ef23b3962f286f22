package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var (
	impliedPorts = map[string]int{"http": 80, "https": 443}
	recordType   = new(infra.Record).Type()
)

// face is how one side is reached.
type face struct {
	side string
	url  infra.URLPattern
	// host is the endpoint's own name that the URL has, if any.
	host string
	// at is the key of the object that has the side's address.
	at string
	// listener is the key of the one that must be there before the URL is registered, if any.
	listener string
}

func hostKey(host string) string { return "host:" + host }

// hostsLeadTo is the key of the object whose address the hosts have.
func hostsLeadTo(s *spec.Endpoint) string {
	if s.HasPublicAddress() {
		return publicAddressKey
	}
	return balancerKey
}

func faces(s *spec.Endpoint) (all []face) {
	add := func(url string, f face) {
		if url == "" && len(s.Hosts) > 0 && f.at == hostsLeadTo(s) {
			f.host = s.Hosts[0]
		}
		authority := cmp.Or(f.host, infra.AddressHole)
		if s.Port != impliedPorts[s.Protocol] {
			authority = fmt.Sprintf("%s:%d", authority, s.Port)
		}
		f.url = infra.URLPattern(cmp.Or(url, s.Protocol+"://"+authority))
		all = append(all, f)
	}
	if s.HasPublicAddress() {
		balancers := fronts(s)
		add("", face{side: "public", at: publicAddressKey, listener: balancers[len(balancers)-1].prefix + "listener"})
	} else if s.Public != nil {
		// The listener may be waiting for a public address to go, which stays until this URL has left it.
		add(s.Public.URL, face{side: "public", at: balancerKey})
	}
	if s.Internal != nil {
		add(s.Internal.URL, face{side: "internal", at: balancerKey, listener: "listener"})
	}
	return all
}

func recordObjects(r Resource, s *spec.Endpoint) (records []Object) {
	target := r.ref(hostsLeadTo(s))
	for _, host := range s.Hosts {
		records = append(records, Object{
			Key: hostKey(host), Label: "DNS record (" + host + ")", Needs: []infra.Ref{target}, Portal: true, Region: r.Cloud.DefaultRegion(),
			Params: &infra.Record{Zone: r.Policy.ZoneOf(host), Host: host, Target: target}, Relieves: recordType,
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
		var after []infra.Ref
		if f.listener != "" {
			after = append(after, r.ref(f.listener))
		}
		if f.host != "" {
			after = append(after, r.ref(hostKey(f.host)))
		}
		// It is no part of its service: it holds its address, and so must be able to go first.
		objects = append(objects, Object{
			Key: "catalog:" + f.side, Label: f.side + " catalog URL", Needs: []infra.Ref{service, r.ref(f.at)},
			Params: &infra.CatalogEndpoint{Service: service, Interface: f.side, Region: r.Region, URL: f.url, Target: r.ref(f.at)},
			After:  after, Relieves: recordType,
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
	s, urls := *of.(*spec.Endpoint), map[string]string{}
	// Until its record is ours, a host leads nowhere, or to a stranger.
	if len(s.Hosts) > 0 && seen[hostKey(s.Hosts[0])].Phase != infra.Ready {
		s.Hosts = nil
	}
	for _, f := range faces(&s) {
		urls[f.side+"_url"] = f.url.With(seen[f.at].Facts.Address)
	}
	return urls
}
