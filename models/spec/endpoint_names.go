package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	maxHosts = 20
	// longestCatalogURL is Keystone's limit.
	longestCatalogURL = 225
)

var (
	serviceType = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,62}$`)
	// Keystone takes a URL for a format string, in which only the project may be filled in.
	catalogPath = regexp.MustCompile(`^(/([\w.~:@+=,-]|[$%]\((project|tenant)_id\)s)*)*$`)
)

// Catalog is an endpoint's entry in Keystone's catalog.
type Catalog struct {
	Type string `json:"type" example:"billing" doc:"A service type that the cloud does not have"`
	Name string `json:"name,omitempty" doc:"The endpoint's unless set"`
	Path string `json:"path,omitempty" example:"/v1" doc:"Added to each URL; may hold $(project_id)s"`
}

func (c *Catalog) validate(report Report) {
	if c == nil {
		return
	}
	if c.Type = strings.ToLower(strings.TrimSpace(c.Type)); c.Type == "" {
		report("type", "is required, such as billing")
	} else if !serviceType.MatchString(c.Type) {
		report("type", "%q is not a service type: use up to 63 lower-case letters, digits and hyphens", infra.Clip(c.Type))
	}
	cloudName(report, "name", &c.Name, false)
	if c.Path = strings.TrimSpace(c.Path); c.Path != "" && c.Path[0] != '/' {
		c.Path = "/" + c.Path
	}
	if !catalogPath.MatchString(c.Path) || strings.Contains(c.Path+"/", "/../") || strings.Contains(c.Path+"/", "/./") {
		report("path", "%q is not a plain path such as /v1 or /v1/$(project_id)s", infra.Clip(c.Path))
	}
}

// validateCatalogURLs holds the URLs to what Keystone takes.
func (e *Endpoint) validateCatalogURLs(report Report) {
	if e.Catalog == nil {
		return
	}
	longest := len("255.255.255.255")
	if len(e.Hosts) > 0 {
		longest = max(longest, len(e.Hosts[0]))
	}
	longest += len("https://:65535")
	for i, side := range []*Override{e.Public, e.Internal} {
		if side == nil {
			continue
		}
		if longest = max(longest, len(side.URL)); strings.ContainsAny(side.URL, "%$") {
			report([]string{"public.url", "internal.url"}[i], "cannot hold %% or $, which Keystone's catalog refuses")
		}
	}
	if longest+len(e.Catalog.Path) > longestCatalogURL {
		report("catalog.path", "makes a URL longer than the %d characters that Keystone takes", longestCatalogURL)
	}
}

// ParseHost returns a DNS name in the one spelling that Slipway uses: lower case, with no final dot.
func ParseHost(text string) (string, error) {
	host := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), ".")
	if len(host) > 253 || slices.ContainsFunc(strings.Split(host, "."), func(label string) bool { return CheckName(label) != nil }) {
		return "", fmt.Errorf("%q is not a DNS name such as app.example.org: use letters, digits and hyphens, with dots between the parts", infra.Clip(text))
	}
	return host, nil
}

func validateHosts(report Report, hosts []string) {
	if len(hosts) > maxHosts {
		report("hosts", "has %d names; the most is %d", len(hosts), maxHosts)
		return
	}
	for i := range hosts {
		if host, err := ParseHost(hosts[i]); err != nil {
			report(indexed("hosts", i), "%v", err)
		} else if hosts[i] = host; slices.Contains(hosts[:i], host) {
			report(indexed("hosts", i), "%s is listed twice", host)
		}
	}
}

// ZoneOf returns the innermost of the operator's zones that has the host under it, or "".
func (p Policy) ZoneOf(host string) (zone string) {
	for _, candidate := range p.DNSZones {
		if host == candidate {
			return "" // a zone's own name is the operator's
		}
		if strings.HasSuffix(host, "."+candidate) && len(candidate) > len(zone) {
			zone = candidate
		}
	}
	return zone
}
