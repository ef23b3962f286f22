package spec

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

var presets = map[string]Rule{
	"ssh":   {Protocol: "tcp", Ports: "22", Description: "SSH"},
	"http":  {Protocol: "tcp", Ports: "80", Description: "HTTP"},
	"https": {Protocol: "tcp", Ports: "443", Description: "HTTPS"},
	"ping":  {Protocol: "icmp", Description: "Ping"},
}

// PresetRule is the rule that a preset stands for, with this other end.
func PresetRule(preset, from string) Rule {
	rule := presets[preset]
	rule.Direction, rule.From = Ingress, from
	return rule
}

func (r *Rule) applyPreset(report Report) {
	name := strings.ToLower(strings.TrimSpace(r.Preset))
	switch preset, known := presets[name]; {
	case r.Preset == "":
	case !known:
		report("preset", "%q is not one of %s", infra.Clip(r.Preset), strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	case r.Protocol != "" || r.Ports != "":
		report("preset", "cannot be given with protocol or ports, which it stands for")
	default:
		r.Preset, r.Protocol, r.Ports, r.Description = "", preset.Protocol, preset.Ports, cmp.Or(r.Description, preset.Description)
	}
}
