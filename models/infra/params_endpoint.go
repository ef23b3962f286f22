package infra

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Balancer is an Octavia load balancer. Subnet may be a borrowed network, which stands for its first.
type Balancer struct {
	Subnet      Ref      `json:"subnet"`
	Provider    string   `json:"provider,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
}

// Type implements Params.
func (*Balancer) Type() Type { return "load_balancer" }

// CanUpdate allows other tags and another description, and naming the provider that it has.
func (b *Balancer) CanUpdate(from Params, seen Facts) bool {
	was, ok := from.(*Balancer)
	return ok && was.Subnet == b.Subnet && (b.Provider == was.Provider || b.Provider != "" && b.Provider == seen.Provider)
}

// FoldTag spells alike the tags that Octavia's database takes for one: it ignores case, accents and
// final spaces.
func FoldTag(tag string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(accents, r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFD.String(strings.TrimRight(tag, " ")))
}

var accents = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x300, Hi: 0x36f, Stride: 1}}}

// Listener is the port that a balancer takes connections on.
type Listener struct {
	Balancer     Ref      `json:"balancer"`
	Pool         Ref      `json:"pool"`
	Protocol     string   `json:"protocol"`
	Port         int      `json:"port"`
	SourceRanges []string `json:"source_ranges,omitempty"`
	IdleMS       int      `json:"idle_ms"`
}

// Type implements Params.
func (*Listener) Type() Type { return "listener" }

// CanUpdate allows other source ranges and another timeout.
func (l *Listener) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*Listener)
	return ok && was.Protocol == l.Protocol && was.Port == l.Port
}

// BalancerPool is the set that a balancer's members are in.
type BalancerPool struct {
	Balancer    Ref    `json:"balancer"`
	Protocol    string `json:"protocol"`
	Persistence string `json:"persistence,omitempty"`
}

// Type implements Params.
func (*BalancerPool) Type() Type { return "balancer_pool" }

// CanUpdate allows another persistence.
func (p *BalancerPool) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*BalancerPool)
	return ok && was.Protocol == p.Protocol
}

// Monitor checks the members of a pool.
type Monitor struct {
	Pool  Ref    `json:"pool"`
	Check string `json:"check"`
}

// Type implements Params.
func (*Monitor) Type() Type { return "health_monitor" }

// Member is a server's place in a pool.
type Member struct {
	Pool       Ref `json:"pool"`
	Port       Ref `json:"port"`
	TargetPort int `json:"target_port"`
}

// Type implements Params.
func (*Member) Type() Type { return "member" }

// Record is a Designate record set that holds the address of Target. Names have no final dot.
type Record struct {
	Zone   string `json:"zone"`
	Host   string `json:"host"`
	Target Ref    `json:"target"`
}

// Type implements Params.
func (*Record) Type() Type { return "dns_record" }

// CanUpdate allows another target. It stays in the zone where it was made.
func (r *Record) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*Record)
	return ok && was.Host == r.Host
}

// CatalogService is a service in Keystone's catalog.
type CatalogService struct {
	ServiceType string `json:"service_type"`
	Name        string `json:"name"`
}

// Type implements Params.
func (*CatalogService) Type() Type { return "catalog_service" }

// CanUpdate allows another name.
func (s *CatalogService) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*CatalogService)
	return ok && was.ServiceType == s.ServiceType
}

// CatalogEndpoint is one URL of a CatalogService, which may hold the address of Target.
type CatalogEndpoint struct {
	Service   Ref        `json:"service"`
	Interface string     `json:"interface"`
	Region    string     `json:"region"`
	URL       URLPattern `json:"url"`
	Target    Ref        `json:"target"`
}

// Type implements Params.
func (*CatalogEndpoint) Type() Type { return "catalog_endpoint" }

// CanUpdate allows any URL.
func (*CatalogEndpoint) CanUpdate(Params, Facts) bool { return true }

// URLPattern is a URL in which AddressHole may stand for an address that the cloud is yet to choose.
type URLPattern string

// AddressHole is in no URL that a spec may give.
const AddressHole = "{address}"

// With returns the URL, or "" while there is no address.
func (p URLPattern) With(address string) string {
	if address == "" {
		return ""
	}
	if strings.Contains(address, ":") {
		address = "[" + address + "]"
	}
	return strings.Replace(string(p), AddressHole, address, 1)
}
