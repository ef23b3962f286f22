package reach

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const sshPort = 22

func (e *Evidence) address() Check {
	r, s, network := e.Server, e.spec(), specOf[spec.Network](e.Network)
	none := found(Wrong, "It has no public address, so it can be reached only from its own network.")
	switch damage := e.damaged(r, "port", "floating_ip"); {
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case s.PublicIP && r.Outputs["public_ip"] != "":
		return found(Fine, "It has the public address %s.", r.Outputs["public_ip"])
	case s.PublicIP:
		return found(Unsure, "Its public address has not been made yet.")
	case network.Existing != "":
		return found(Unsure, "It has no public address. Its own works from wherever the shared network %s can be reached.", network.Existing).with(editing(r))
	case r.Parent != "":
		return none.with(editing(r))
	case !network.HasRouter() && e.Network.Parent != "":
		return none.with(editing(e.Network))
	}
	if s.PublicIP = true; network.HasRouter() {
		return none.with(applying("Add a public address", changed(r, &s)))
	}
	network.Routed = new(true)
	return none.with(applying("Add a public address, and a router for it", changed(r, &s), changed(e.Network, &network)))
}

func (e *Evidence) router() Check {
	r, network := e.Network, specOf[spec.Network](e.Network)
	switch damage := e.damaged(r, "network", "subnet", "router", "router_interface"); {
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case network.Existing != "":
		return found(Unsure, "The shared network %s is routed by whoever runs it.", network.Existing)
	case !network.HasRouter():
		return found(Wrong, "The network %s has no router, so nothing gets in or out.", r.Name).with(editing(r))
	case r.Outputs["router_id"] == "":
		return found(Unsure, "The router of %s has not been made yet.", r.Name)
	default:
		return found(Fine, "The network %s has a router to the outside.", r.Name)
	}
}

// opening is a rule that lets SSH in from a range.
type opening struct {
	group *models.Resource
	row   *models.Object
	from  netip.Prefix
}

func (e *Evidence) openings() (all []opening) {
	for _, group := range e.Groups {
		for _, row := range e.Objects {
			rule, ok := row.Params.(*infra.Rule)
			if !ok || row.ResourceID != group.ID || !row.Wanted || rule.Direction != spec.Ingress || cmp.Or(rule.Protocol, "tcp") != "tcp" {
				continue
			}
			from, err := netip.ParsePrefix(rule.CIDR)
			if err == nil && from.Addr().Is4() && (rule.FirstPort == 0 || rule.FirstPort <= sshPort && sshPort <= rule.LastPort) {
				all = append(all, opening{group, row, from})
			}
		}
	}
	return all
}

func (e *Evidence) rules() Check {
	var ranges []string
	var ailing *Check
	for _, o := range e.openings() {
		damage := e.damaged(o.group, "security_group", o.row.Key())
		switch ranges = append(ranges, o.from.String()); {
		case o.from.Bits() > 0 && !o.from.Contains(e.From.Address):
		case o.row.Serves() && o.from.Bits() == 0:
			return found(Fine, "The group %s lets SSH in from anywhere.", o.group.Name)
		case o.row.Serves() && e.From.Sure():
			return found(Fine, "The group %s lets SSH in from %s, which covers %s.", o.group.Name, o.from, e.From.Address)
		case o.row.Serves():
			ailing = new(found(Unsure, "The group %s lets SSH in from %s, but the cloud may not see you as %s.", o.group.Name, o.from, e.From.Address))
		case damage != "":
			ailing = cmp.Or(ailing, new(found(Wrong, "%s", damage).with(repairing(o.group))))
		default:
			ailing = cmp.Or(ailing, new(found(Unsure, "The rule of %s for SSH has not been made yet.", o.group.Name)))
		}
	}
	allowed := models.Enumerate(slices.Compact(slices.Sorted(slices.Values(ranges))), 5)
	switch {
	case ailing != nil:
		return *ailing
	case len(e.Groups) == 0:
		return found(Wrong, "It has only the project's default security group, which lets nothing in from outside unless someone has changed it.").with(e.allowing())
	case len(ranges) == 0:
		return found(Wrong, "No rule of its security groups lets SSH in from outside.").with(e.allowing())
	case e.From.Sure():
		return found(Wrong, "SSH is let in only from %s, and not from %s.", allowed, e.From.Address).with(e.allowing())
	default:
		return found(Unsure, "SSH is let in only from %s, and the address that the cloud sees you at is not known.", allowed)
	}
}

// allowing opens SSH to the visitor alone, and on no server but this one and its kin. It is nil while their address is in doubt.
func (e *Evidence) allowing() *Fix {
	if !e.From.Sure() {
		return nil
	}
	rule := spec.Rule{Direction: spec.Ingress, Protocol: "tcp", Ports: "22", From: netip.PrefixFrom(e.From.Address, e.From.Address.BitLen()).String()}
	summary := "Allow SSH from " + e.From.Address.String()
	for _, group := range e.Groups {
		if s := specOf[spec.SecurityGroup](group); group.Parent == "" && !slices.Contains(e.Shared, group.Name) && len(s.Rules) < spec.MaxRules {
			s.Rules = append(slices.Clone(s.Rules), rule)
			return applying(summary+" in "+group.Name, changed(group, &s))
		}
	}
	r, s := e.Server, e.spec()
	if r.Parent != "" {
		return editing(r)
	}
	if summary += " in a new group"; len(s.SecurityGroups) == 0 {
		summary += ", in place of the default"
	}
	s.SecurityGroups = append(slices.Clone(s.SecurityGroups), e.SpareName)
	return applying(summary, changed(r, &s), intake.Item{
		Name: e.SpareName, Spec: &spec.SecurityGroup{Rules: []spec.Rule{rule}}, Cloud: r.Cloud, Region: r.Region, Identity: r.Identity, IfNoneMatch: "*",
	})
}
