package web

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

type groupForm struct{}

// allPorts has to be typed, so that a row that was left empty does not open every port.
const allPorts = "all"

var sshRule = spec.Rule{Protocol: "tcp", Ports: "22", From: spec.Anywhere}

func (groupForm) purpose() string {
	return "A firewall for servers. Traffic comes in only where a rule allows it, and may always go out."
}

func (groupForm) service() infra.Service { return infra.Networking }

func (groupForm) suggest(e *editor) {
	if !e.Has("basis") {
		e.setRules(e.withPreset(nil, "ssh"))
	}
}

func (groupForm) fill(e *editor) {
	rules := slices.Clone(storedSpec[spec.SecurityGroup](e).Rules)
	for i, rule := range rules {
		if hasPorts(rule) {
			rules[i].Ports = cmp.Or(rule.Ports, allPorts)
		}
	}
	e.setRules(rules)
}

func (groupForm) read(e *editor, d *draft) error {
	e.changeRows()
	s := storedSpec[spec.SecurityGroup](e)
	s.Rules = e.rules()
	for i, rule := range s.Rules {
		switch ports := strings.ToLower(strings.TrimSpace(rule.Ports)); {
		case ports == allPorts:
			s.Rules[i].Ports = ""
		case ports == "" && hasPorts(rule):
			d.faults.Add(ownItem+"spec."+ruleField(i, "ports"), "Give a port, a range or “%s”", allPorts)
		}
	}
	d.items[0].Spec = &s
	return nil
}

func hasPorts(rule spec.Rule) bool { return rule.Protocol == "tcp" || rule.Protocol == "udp" }

// changeRows does what a button that adds or removes a rule asks for.
func (e *editor) changeRows() {
	rules := e.rules()
	verb, which, _ := strings.Cut(e.Get("intent"), ":")
	if i, err := strconv.Atoi(which); verb == "remove" && err == nil && i >= 0 && i < len(rules) {
		e.setRules(slices.Delete(rules, i, i+1))
		e.focus = ruleField(max(i-1, 0), "ports")
	}
	if verb == "add" {
		rules = e.withPreset(rules, which)
		e.setRules(rules)
		e.focus = ruleField(len(rules)-1, "ports")
	}
}

// ruleField is also where intake locates a fault of that rule.
func ruleField(i int, part string) string { return fmt.Sprintf("rules[%d].%s", i, part) }

// rules returns the rows as they were typed.
func (e *editor) rules() (rules []spec.Rule) {
	for i := 0; e.Has(ruleField(i, "protocol")); i++ {
		rules = append(rules, spec.Rule{
			Direction: e.Get(ruleField(i, "direction")), Protocol: e.Get(ruleField(i, "protocol")),
			Ports: e.Get(ruleField(i, "ports")), From: e.Get(ruleField(i, "from")), Description: e.Get(ruleField(i, "description")),
		})
	}
	return rules
}

func (e *editor) setRules(rules []spec.Rule) {
	for i, rule := range rules {
		e.Set(ruleField(i, "direction"), rule.Direction)
		e.Set(ruleField(i, "protocol"), rule.Protocol)
		e.Set(ruleField(i, "ports"), rule.Ports)
		e.Set(ruleField(i, "from"), rule.From)
		e.Set(ruleField(i, "description"), rule.Description)
	}
	e.Del(ruleField(len(rules), "protocol"))
}
