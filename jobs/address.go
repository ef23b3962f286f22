package jobs

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// showHeldAddress gives a server, as its own output, the address of another resource that leads to it.
func (p *pass) showHeldAddress(s *scene) error {
	if s.resource.Kind != spec.KindServer || s.resource.Outputs["public_ip"] != "" || s.resource.Outputs["server_id"] == "" {
		return nil
	}
	for _, port := range s.own {
		if port.Key() != "port" || port.CloudID == "" || port.Damage == models.DamageLost {
			continue
		}
		association, err := p.tx.AssociationAt(port)
		if err != nil {
			return err
		}
		if association != nil {
			s.resource.Outputs["public_ip"] = association.Facts.Address
		}
	}
	return nil
}

// passOnAddresses sees to the servers whose addresses change with another resource's object.
func (p *pass) passOnAddresses(o, was *models.Object) error {
	switch params := o.Params.(type) {
	case *infra.Subnet:
		// Neutron changes the ports of the network with it, so they are read again.
		if params.IsIPv6() && o.Settled() && !was.Settled() {
			p.tx.WantChore(models.ChoreKey{Task: models.TaskSweep, Cloud: o.Cloud, Region: o.Region, Service: infra.Networking, HomeID: o.HomeID}, p.tx.Now)
		}
	case *infra.Association:
		if o.Facts == was.Facts && o.Damage == was.Damage && o.State == was.State {
			return nil
		}
		servers, err := p.tx.WholesOf(o)
		for _, id := range servers {
			p.visit(id)
		}
		return err
	}
	return nil
}
