package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func networkSpec(c *Candidate, held infra.HeldNetwork, inventory *infra.Inventory) spec.Spec {
	c.auxiliary = held.Foreign
	s := &spec.Network{CIDR: held.CIDR, DNS: slices.Clone(held.DNS), Routed: new(held.Gateway != "")}
	// The default one goes unnamed, as it would in a spec written by hand.
	if usual, _ := inventory.ExternalNetwork(""); held.Gateway != "" && held.Gateway != usual.ID {
		s.ExternalNetwork = held.Gateway
		if external, err := inventory.ExternalNetwork(held.Gateway); err == nil {
			if _, err := inventory.ExternalNetwork(external.Name); err == nil {
				s.ExternalNetwork = external.Name
			}
		}
	}
	if why := cmp.Or(held.BorrowOnly, firstFault(s)); why != "" {
		c.note("It is used as it is, and never changed or deleted: %s.", why)
		return &spec.Network{Existing: held.ID}
	}
	if held.SharedRouter {
		c.note("Its router serves other networks too, and is never changed or deleted.")
	}
	return s
}

func (t *translation) groupSpec(c *Candidate, held infra.HeldGroup) spec.Spec {
	s := new(spec.SecurityGroup)
	if held.Default {
		c.auxiliary = true
		c.note("All teams share the project's default group: it is never deleted, and its rules are left alone.")
		return s
	}
	leftAlone := held.OddRules
	for _, rule := range held.Rules {
		if rule.Direction == spec.Egress && rule.Protocol == "" && (rule.CIDR == spec.Anywhere || rule.CIDR == "::/0") {
			continue // every group is born with these
		}
		written := spec.Rule{Direction: rule.Direction, Protocol: rule.Protocol, From: rule.CIDR}
		if rule.FirstPort != 0 {
			written.Ports = fmt.Sprintf("%d-%d", rule.FirstPort, rule.LastPort)
		}
		if len(s.Rules) < spec.MaxRules && rule.Remote != "" {
			written.From = t.link(c, rule.Remote)
		}
		if len(s.Rules) == spec.MaxRules || written.From == "" {
			leftAlone++
			continue
		}
		s.Rules = append(s.Rules, written)
	}
	if leftAlone > 0 {
		c.note("Rules that its spec cannot express stay in force, unlisted: %d.", leftAlone)
	}
	return s
}

func volumeSpec(c *Candidate, held infra.HeldVolume) spec.Spec {
	if len(held.Servers) > 1 {
		c.note("It is attached to %d servers, and stays so. No server's spec names it.", len(held.Servers))
	}
	return &spec.Volume{SizeGB: held.SizeGB, Type: held.Type, Zone: held.Zone}
}
