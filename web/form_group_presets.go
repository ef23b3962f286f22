package web

import (
	"context"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/visitor"
)

const (
	anywhereV6 = "::/0"
	// onlyFrom starts the name of the preset that opens SSH to one range, which ends it.
	onlyFrom = "only:"
)

// ruleButtons add rows, and presetRules has what each adds.
var (
	ruleButtons = []option{{"rule", "Add a rule"}, {"ssh", "SSH"}, {"web", "Web"}, {"ping", "Ping"}}
	presetRules = map[string][]string{"ssh": {"ssh"}, "web": {"http", "https"}, "ping": {"ping"}}
)

// ownRange is the visitor's address alone, or "" if the cloud would not see that.
func ownRange(ctx context.Context) string {
	if origin, _ := reach.OriginOf("", visitor.Address(ctx)); origin.Sure() {
		return origin.Address.String() + "/32"
	}
	return ""
}

// withPreset adds the rules of a button that the rows lack.
func (e *editor) withPreset(rules []spec.Rule, name string) []spec.Rule {
	presets, ends := presetRules[name], []string{spec.Anywhere}
	switch from, narrows := strings.CutPrefix(name, onlyFrom); {
	case name == "rule":
		return append(rules, spec.Rule{Protocol: "tcp"})
	case narrows && from != "":
		presets, ends = presetRules["ssh"], []string{from}
		rules = slices.DeleteFunc(rules, func(rule spec.Rule) bool {
			return allowsSSH(rule) && slices.Contains([]string{"", spec.Anywhere, anywhereV6}, strings.TrimSpace(rule.From))
		})
	case slices.ContainsFunc(e.owned[networkList], hasIPv6):
		ends = append(ends, anywhereV6)
	}
	for _, preset := range presets {
		for _, from := range ends {
			added := spec.PresetRule(preset, from)
			if !slices.ContainsFunc(rules, func(rule spec.Rule) bool { rule.Description = added.Description; return rule == added }) {
				rules = append(rules, added)
			}
		}
	}
	return rules
}

func hasIPv6(r *models.Resource) bool {
	network, ok := r.Spec.(*spec.Network)
	return ok && network.CIDRv6 != ""
}
