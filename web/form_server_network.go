package web

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/spec"
)

// Values of the field "spread" that make one.
const (
	strictSpread = "new:strict"
	softSpread   = "new:best-effort"
)

// fixedField holds the server's address on one of its extra networks.
func fixedField(network string) string { return "fixed_ip." + network }

// forgetNetworking drops the choices that were made for another region or project.
func (e *editor) forgetNetworking() {
	for _, name := range []string{"fixed_ip", "extra_networks", "spread"} {
		e.Del(name)
	}
}

func (e *editor) fillNetworking(s *spec.Server) {
	e.Set("fixed_ip", s.FixedIP)
	e.Set("spread", s.Spread)
	e.Del("extra_networks")
	for _, nic := range s.ExtraNetworks {
		e.Add("extra_networks", nic.Network)
		e.Set(fixedField(nic.Network), nic.FixedIP)
	}
}

func (e *editor) readNetworking(d *draft, s *spec.Server) (err error) {
	var stored []string
	for _, nic := range s.ExtraNetworks {
		stored = append(stored, nic.Network)
	}
	s.FixedIP, s.Spread, s.ExtraNetworks = e.Get("fixed_ip"), e.Get("spread"), nil
	for _, name := range inOrderOf(stored, e.extraNetworks()) {
		s.ExtraNetworks = append(s.ExtraNetworks, spec.Interface{Network: name, FixedIP: e.Get(fixedField(name))})
	}
	if s.Spread == strictSpread || s.Spread == softSpread {
		s.Spread, err = e.addOnTheWay(d, "spread", strings.TrimSuffix(e.name(), "-1")+"-spread", &spec.Spread{BestEffort: s.Spread == softSpread})
	}
	return err
}

// extraNetworks leaves out one that was ticked before it was chosen as the first.
func (e *editor) extraNetworks() []string {
	return slices.DeleteFunc(slices.Clone(e.Values["extra_networks"]), func(name string) bool { return name == e.Get("network") })
}

func (e *editor) extraNetworkOptions() []option {
	return slices.DeleteFunc(e.linkOptions(networkList), func(o option) bool { return o.value == e.Get("network") })
}

func (e *editor) networkingSummary() string {
	var more string
	if extra := e.extraNetworks(); len(extra) > 0 {
		more = "also on " + strings.Join(extra, ", ")
	}
	first := e.networkSummary()
	if held := e.heldAddress(); held != "" {
		first = dotted(e.Get("network"), "address "+held)
	}
	return dotted(first, e.or("fixed_ip", ""), more)
}

// heldAddress names the address that leads to the server that is being edited, if any.
func (e *editor) heldAddress() string {
	if e.stored == nil {
		return ""
	}
	return e.holders[e.stored.Name]
}

func (e *editor) spreadOptions() []option {
	return slices.Concat([]option{{"", "Any host"}}, e.linkOptions(spreadList),
		[]option{{strictSpread, "A new spread: always different hosts"}, {softSpread, "A new spread: different hosts where possible"}})
}

func (e *editor) spreadSummary() string {
	switch name := e.Get("spread"); name {
	case "":
		return "Any host"
	case strictSpread, softSpread:
		return "A new spread"
	default:
		return "Apart from the rest of " + name
	}
}
