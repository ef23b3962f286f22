package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const maxTargets = 50

// endpointProtocols lists what an endpoint's protocol may be.
var endpointProtocols = []string{"http", "https", "tcp", "udp"}

var usualProtocols = map[int]string{80: "http", 8080: "http", 443: "https", 8443: "https"}

// UsualProtocol is that of an endpoint on the port that names none.
func UsualProtocol(port int) string { return cmp.Or(usualProtocols[port], "tcp") }

// Endpoint is one address for many servers: a load balancer, and the names that lead to it.
type Endpoint struct {
	Targets    []string  `json:"targets" doc:"Servers and pools of the team, all on one network"`
	Port       int       `json:"port" minimum:"1" maximum:"65535" example:"80" doc:"The port that clients connect to"`
	TargetPort int       `json:"target_port,omitempty" minimum:"1" maximum:"65535" doc:"The port that the servers listen on; port unless set"`
	Protocol   string    `json:"protocol,omitempty" enum:"http,https,tcp,udp" doc:"Unless set: http on 80 and 8080, https on 443 and 8443, else tcp. TLS is passed through"`
	Public     *Override `json:"public,omitempty" doc:"Gives it a public address; {} for the defaults"`
	Internal   *Override `json:"internal,omitempty" doc:"Gives it an address on the targets' network; {} for the defaults, as when neither side is given"`
	Hosts      []string  `json:"hosts,omitempty" doc:"DNS names in the portal's zones. They lead to the public address if there is one, else to the internal"`
	Catalog    *Catalog  `json:"catalog,omitempty" doc:"Registers its URLs in Keystone. For admins"`
}

// Kind implements Spec.
func (*Endpoint) Kind() Kind { return KindEndpoint }

// Links implements Spec.
func (e *Endpoint) Links() []Link {
	var links []Link
	for i, name := range e.Targets {
		links = append(links, Link{Field: indexed("targets", i), Kind: KindServer, Or: KindPool, Name: name, Through: KindNetwork})
	}
	return links
}

// HasPublicAddress reports whether Slipway makes one. With a url, routing is someone else's job.
func (e *Endpoint) HasPublicAddress() bool { return e.Public != nil && e.Public.URL == "" }

// Validate implements Spec.
func (e *Endpoint) Validate(report Report) {
	if len(e.Targets) == 0 {
		report("targets", "is required: name at least one server or pool")
	}
	resourceNames(report, "targets", e.Targets, maxTargets)
	if e.Port == 0 {
		report("port", "is required, such as 80")
	} else {
		checkPort(report, "port", e.Port)
	}
	if e.TargetPort != 0 {
		checkPort(report, "target_port", e.TargetPort)
	}
	e.TargetPort = cmp.Or(e.TargetPort, e.Port)
	e.Protocol = cmp.Or(strings.ToLower(strings.TrimSpace(e.Protocol)), UsualProtocol(e.Port))
	if !slices.Contains(endpointProtocols, e.Protocol) {
		report("protocol", "%q is not one of %s", infra.Clip(e.Protocol), strings.Join(endpointProtocols, ", "))
	}
	if e.Public == nil && e.Internal == nil {
		e.Internal = new(Override)
	}
	e.Public.validate(report.within("public"), e.Protocol)
	e.Internal.validate(report.within("internal"), e.Protocol)
	validateHosts(report, e.Hosts)
	e.Catalog.validate(report.within("catalog"))
	e.validateCatalogURLs(report)
}

func checkPort(report Report, field string, port int) {
	if port < 1 || port > 65535 {
		report(field, "%d is outside 1-65535", port)
	}
}
