package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkFixedAddresses refuses a new port at an address that another of the team's has, or is to have.
func (p *planner) checkFixedAddresses() error {
	claims := map[infra.Ref][]*node{} // by network
	for _, e := range p.entries {
		for _, object := range e.declared {
			n := p.graph.nodes[infra.NewRef(e.Name, object.Key)]
			if port, ok := object.Params.(*infra.Port); ok && port.Address != "" && !n.row.MayExist() {
				claims[port.Network] = append(claims[port.Network], n)
			}
		}
	}
	for network, nodes := range claims {
		ports, err := p.portsOn(network)
		if err != nil {
			return err
		}
		holders := map[string]string{}
		for _, row := range ports {
			if !slices.ContainsFunc(nodes, func(n *node) bool { return n.row == row }) {
				holders[addressOf(row)] = row.Ref.Resource()
				p.putAfter(row, nodes)
			}
		}
		for _, n := range nodes {
			address := addressOf(n.row)
			if holder, held := holders[address]; held {
				p.faults.Add(n.entry.location("spec."+fixedField(n.entry, network)), "%s is the address of %s on %s", address, holder, network.Resource())
			}
			holders[address] = cmp.Or(holders[address], n.entry.Name)
		}
	}
	return nil
}

// portsOn returns the ports that a network will have once the order is accepted.
func (p *planner) portsOn(network infra.Ref) ([]*models.Object, error) {
	users, err := p.db.Dependants(p.targetID(network.Resource()))
	if err != nil {
		return nil, err
	}
	rows, err := p.db.Objects(idsOf(slices.DeleteFunc(users, func(r *models.Resource) bool { return p.byName[r.Name] != nil }))...)
	for _, e := range p.entries {
		rows = append(rows, e.objects...)
	}
	return slices.DeleteFunc(rows, func(row *models.Object) bool {
		port, ok := row.Params.(*infra.Port)
		return !ok || !row.Wanted || port.Network != network
	}), err
}

// putAfter has a new port that takes any address wait for those that need a certain one, or it might take that.
func (p *planner) putAfter(row *models.Object, fixed []*node) {
	if n := p.graph.nodes[row.Ref]; n != nil && !row.MayExist() {
		for _, first := range fixed {
			n.After = append(slices.Clip(n.After), first.row.Ref)
		}
	}
}

func addressOf(row *models.Object) string {
	if port, ok := row.Params.(*infra.Port); ok && port.Address != "" {
		return port.Address
	}
	return row.Facts.Address
}

func fixedField(e *entry, network infra.Ref) string {
	var i int
	if server, ok := e.Spec.(*spec.Server); ok {
		i = slices.IndexFunc(server.Interfaces(), func(nic spec.Interface) bool { return nic.Network == network.Resource() })
	}
	return spec.InterfaceField(i, "fixed_ip")
}
