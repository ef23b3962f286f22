package kinds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var securityGroupKind = Kind{
	Timeouts: minutes(15, 15, 15), Check: checkSecurityGroup, Objects: securityGroupObjects, Outputs: securityGroupOutputs,
}

func securityGroupObjects(r Resource) []Object {
	s, _ := specs[spec.SecurityGroup](r)
	objects := []Object{{Key: "security_group", Label: "security group", Params: &infra.SecurityGroup{}}}
	if r.Name == "default" {
		objects[0].Name = "default-slipway" // Neutron keeps the plain name for the project's own group
	}
	for _, rule := range s.Rules {
		object := ruleObject(r, rule)
		if !isBuiltIn(rule) && !slices.ContainsFunc(objects, func(o Object) bool { return o.Key == object.Key }) {
			objects = append(objects, object)
		}
	}
	return objects
}

// isBuiltIn reports whether every new group has the rule already.
func isBuiltIn(rule spec.Rule) bool {
	return rule.Direction == spec.Egress && rule.Protocol == spec.AnyProtocol && strings.HasSuffix(rule.From, "/0")
}

// ruleObject keys a rule by its content, so that editing one rule leaves the others alone.
func ruleObject(r Resource, rule spec.Rule) Object {
	if rule.Ports == "1-65535" {
		rule.Ports = "" // the same rule to Neutron
	}
	group := r.ref("security_group")
	params := &infra.Rule{Group: group, Direction: rule.Direction}
	params.FirstPort, params.LastPort, _ = rule.PortRange()
	if rule.Protocol != spec.AnyProtocol {
		params.Protocol = rule.Protocol
	}
	object := Object{
		Key:    strings.Join([]string{"rule", rule.Direction, rule.Protocol, rule.Ports, rule.From}, ":"),
		Label:  ruleLabel(rule),
		Params: params,
		PartOf: group,
	}
	if !rule.FromGroup() {
		params.CIDR = rule.From
	} else if params.Remote = infra.NewRef(rule.From, "security_group"); params.Remote != group {
		// Deleted by a call of its own: two groups that allow each other would otherwise each wait
		// for the other's part.
		object.PartOf, object.Needs = "", []infra.Ref{group, params.Remote}
	}
	return object
}

func ruleLabel(rule spec.Rule) string {
	way := "from"
	if rule.Direction == spec.Egress {
		way = "to"
	}
	return fmt.Sprintf("rule (%s %s %s)", strings.TrimSpace(rule.Protocol+" "+rule.Ports), way, rule.From)
}

func securityGroupOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{"security_group_id": seen["security_group"].ID}
}

func checkSecurityGroup(r Resource, report Report) {
	r.requires(infra.Networking, "security groups", "", report)
}
