package cloudconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

var booleans = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true,
	"false": false, "no": false, "off": false, "0": false,
}

func (b *builder) endpoints() map[infra.Service]Endpoint {
	endpoints := map[infra.Service]Endpoint{}
	for _, service := range infra.Services {
		keys := func(setting string) (keys []string) {
			for _, name := range ServiceTypes(service) {
				keys = append(keys, strings.ReplaceAll(name, "-", "_")+"_"+setting)
			}
			return keys
		}
		endpoint := Endpoint{
			Interfaces: b.interfaces(append(keys("interface"), "interface")),
			Region:     b.text(keys("region_name")...),
			Override:   b.address(append(keys("endpoint_override"), keys("endpoint")...)...),
		}
		if own := b.text(keys("service_type")...); own != "" {
			endpoint.Types = append([]string{own}, ServiceTypes(service)...)
		}
		endpoints[service] = endpoint
	}
	return endpoints
}

func (b *builder) interfaces(keys []string) []string {
	v := b.lookup(keys...)
	names := splitList(strings.ToLower(v.text))
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "url")
		if !slices.Contains([]string{"public", "internal", "admin"}, names[i]) {
			b.fault(v.errorf("is %q: write public, internal or admin", name))
		}
	}
	return names
}

func (b *builder) tls(authURL string) TLS {
	ca, cert := b.lookup("cacert"), b.lookup("cert")
	var t TLS
	if v := b.lookup("insecure"); v.text != "" {
		var ok bool
		if t.Insecure, ok = booleans[strings.ToLower(v.text)]; !ok {
			b.fault(v.errorf("is %q: write true or false", v.text))
		}
	}
	if v := b.lookup("verify"); v.text != "" {
		if verify, ok := booleans[strings.ToLower(v.text)]; ok {
			t.Insecure = t.Insecure || !verify
		} else {
			ca = cmp.Or(ca, v) // Python takes the path of a CA here too.
		}
	}
	for _, variable := range []string{"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		if ca.text == "" {
			ca = value{text: b.env[variable], place: "environment, " + variable}
		}
	}

	// The openstack command opens these files only for https, so others may name files that are not there.
	usable := func(part TLS, v value) bool {
		_, err := part.ClientConfig()
		if err != nil && strings.HasPrefix(strings.ToLower(authURL), "https:") {
			b.fault(fmt.Errorf("%s: %w", v.place, err))
		}
		return err == nil
	}
	if path := b.path(ca.text); !t.Insecure && usable(TLS{CACert: path}, ca) {
		t.CACert = path
	}
	if pair := (TLS{Cert: b.path(cert.text), Key: b.path(b.text("key"))}); pair.Cert != "" && usable(pair, cert) {
		t.Cert, t.Key = pair.Cert, pair.Key
	}
	return t
}
