package spec

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const maxRuleDescription = 255

// MaxRules is the most rules that one spec lists.
const MaxRules = 200

// The values that a rule takes when it names none.
const (
	AnyProtocol = "any"
	Anywhere    = "0.0.0.0/0"
	Ingress     = "ingress"
)

// Egress is the direction of traffic that leaves a server.
const Egress = "egress"

// Protocols lists what a rule's protocol may be.
var Protocols = []string{"tcp", "udp", "icmp", AnyProtocol}

// SecurityGroup is a set of firewall rules. Traffic that leaves a server is always allowed.
type SecurityGroup struct {
	Rules []Rule `json:"rules,omitempty"`
}

// Rule allows one sort of traffic.
type Rule struct {
	Protocol  string `json:"protocol,omitempty" enum:"tcp,udp,icmp,any" doc:"tcp if there are ports, else any"`
	Ports     string `json:"ports,omitempty" example:"8000-8100" doc:"A port or a range; all of them unless set"`
	From      string `json:"from,omitempty" example:"0.0.0.0/0" doc:"The other end: an address range or a security group of the team; anywhere unless set"`
	Direction string `json:"direction,omitempty" enum:"ingress,egress" doc:"ingress unless set"`

	Preset      string `json:"preset,omitempty" enum:"ssh,http,https,ping" doc:"In place of protocol and ports, which it is read back as"`
	Description string `json:"description,omitempty" doc:"What it is for. A change of it does not touch the rule"`
}

// Kind implements Spec.
func (*SecurityGroup) Kind() Kind { return KindSecurityGroup }

// Links implements Spec.
func (g *SecurityGroup) Links() []Link {
	var links []Link
	for i, rule := range g.Rules {
		if rule.FromGroup() {
			links = append(links, Link{Field: indexed("rules", i) + ".from", Kind: KindSecurityGroup, Name: rule.From})
		}
	}
	return links
}

// Validate implements Spec.
func (g *SecurityGroup) Validate(report Report) {
	if len(g.Rules) > MaxRules {
		report("rules", "has %d rules; the most is %d", len(g.Rules), MaxRules)
		return
	}
	for i := range g.Rules {
		g.Rules[i].validate(report.within(indexed("rules", i)))
	}
}

// FromGroup reports whether the other end is a security group. Names hold no dot or colon, so
// they are never mistaken for addresses.
func (r *Rule) FromGroup() bool { return CheckName(r.From) == nil }

// CheckBlank refuses a field that a file gives with no value, as an unset variable of a template
// does: to read it as absent would open more than was meant.
func (r *Rule) CheckBlank(field string) error {
	switch {
	case field == "from":
		return errors.New("is empty: give a range or a group, or 0.0.0.0/0 for anywhere")
	case field == "preset" && r.Ports == "" && r.Protocol == "":
		return errors.New("is empty: name one, or give protocol and ports")
	case field == "ports" && r.Preset == "" && !strings.EqualFold(r.Protocol, "icmp"):
		return errors.New("is empty: give a port or a range, or leave it out for all ports")
	default:
		return nil
	}
}

// PortRange returns the first and last port, or zeroes for all ports.
func (r *Rule) PortRange() (first, last int, err error) {
	if r.Ports == "" {
		return 0, 0, nil
	}
	from, to, isRange := strings.Cut(strings.NewReplacer("–", "-", ":", "-").Replace(r.Ports), "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(strings.TrimSpace(from))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case firstErr != nil || lastErr != nil:
		return 0, 0, fmt.Errorf("%q is not a port such as 22 or a range such as 8000-8100; give one rule for each", infra.Clip(r.Ports))
	case min(first, last) < 1 || max(first, last) > 65535:
		return 0, 0, fmt.Errorf("%q is outside 1-65535", infra.Clip(r.Ports))
	case first > last:
		return 0, 0, fmt.Errorf("%q runs backwards; did you mean %d-%d?", infra.Clip(r.Ports), last, first)
	}
	return first, last, nil
}

func (r *Rule) validate(report Report) {
	r.Direction = cmp.Or(strings.ToLower(strings.TrimSpace(r.Direction)), Ingress)
	if r.Direction != Ingress && r.Direction != Egress {
		report("direction", "%q is neither ingress nor egress", infra.Clip(r.Direction))
	}
	r.applyPreset(report)
	r.Description = strings.TrimSpace(r.Description)
	if err := CheckText(r.Description, maxRuleDescription); err != nil {
		report("description", "%v", err)
	}
	r.validateTraffic(report)
	r.validateFrom(report)
}

func (r *Rule) validateTraffic(report Report) {
	r.Ports = strings.TrimSpace(r.Ports)
	implied := AnyProtocol
	if r.Ports != "" {
		implied = "tcp"
	}
	r.Protocol = cmp.Or(strings.ToLower(strings.TrimSpace(r.Protocol)), implied)
	if !slices.Contains(Protocols, r.Protocol) {
		report("protocol", "%q is not one of %s", infra.Clip(r.Protocol), strings.Join(Protocols, ", "))
	} else if r.Ports != "" && r.Protocol != "tcp" && r.Protocol != "udp" {
		report("ports", "only tcp and udp have ports, and the protocol is %s", r.Protocol)
	}
	switch first, last, err := r.PortRange(); {
	case err != nil:
		report("ports", "%v", err)
	case first != last:
		r.Ports = fmt.Sprintf("%d-%d", first, last)
	case first != 0:
		r.Ports = strconv.Itoa(first)
	}
}

func (r *Rule) validateFrom(report Report) {
	r.From = cmp.Or(strings.TrimSpace(r.From), Anywhere)
	if r.FromGroup() {
		return
	}
	prefix, err := netip.ParsePrefix(r.From)
	if address, addressErr := netip.ParseAddr(r.From); addressErr == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		report("from", "%q is neither an address range such as 192.0.2.0/24 nor the name of a security group", infra.Clip(r.From))
		return
	}
	r.From = prefix.Masked().String()
}
