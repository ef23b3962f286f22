package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// addressStays reports whether a resource that names some of the deleted ones is an address, and stays all the same.
func addressStays(resource *models.Resource, deleted []string) bool {
	return resource.Kind == spec.KindAddress && !slices.Contains(deleted, resource.Identity) && !slices.Contains(deleted, resource.Parent)
}

// addressesAt returns the addresses outside the order that lead to these servers.
func (p *planner) addressesAt(serverIDs []string) ([]*models.Resource, error) {
	users, err := p.db.Dependants(serverIDs...)
	return slices.DeleteFunc(users, func(r *models.Resource) bool {
		return r.Kind != spec.KindAddress || r.Doomed || p.byName[r.Name] != nil
	}), err
}

// enterReleased takes the servers that are to be deleted out of their addresses' specs. It also
// resumes an address that has failed to leave one, as when the delete is a retry.
func (p *planner) enterReleased() error {
	var ids, names []string
	for _, e := range p.entries {
		if e.deleting && e.kind() == spec.KindServer {
			ids, names = append(ids, e.id), append(names, e.Name)
		}
	}
	addresses, err := p.db.AddressesOn(ids)
	for _, resource := range addresses {
		stored, ok := resource.Spec.(*spec.Address)
		if !ok || resource.Doomed || p.byName[resource.Name] != nil {
			continue
		}
		address, e := *stored, takenAlong(resource)
		// Being only along, it is not among what a retry of the delete asks for.
		if e.Spec, e.along = &address, true; slices.Contains(names, address.Server) {
			address.Server = ""
		}
		p.enter(e)
	}
	return err
}

// formerServer names the one that an address is leaving, whose port must be known for that to be a move.
func (e *entry) formerServer() []string {
	if e.stored != nil {
		if address, ok := e.stored.Spec.(*spec.Address); ok && address.Server != "" {
			return []string{address.Server}
		}
	}
	return nil
}

// checkPublicAddresses refuses a second public address for a server, whichever of the two the order brings.
func (p *planner) checkPublicAddresses() error {
	var ids []string
	for _, e := range p.entries {
		name := e.Name
		if address, ok := e.resource.Spec.(*spec.Address); ok {
			name = address.Server
		} else if server, ok := e.resource.Spec.(*spec.Server); !ok || !server.PublicIP {
			continue
		}
		if server := p.stored[name]; server != nil {
			ids = append(ids, server.ID)
		}
	}
	others, err := p.addressesAt(ids)
	held := map[string]string{}
	for _, other := range others {
		for _, link := range other.Spec.Links() {
			held[link.Name] = other.Name
		}
	}
	for _, e := range p.entries {
		switch s := e.resource.Spec.(type) {
		case *spec.Server:
			if s.PublicIP && held[e.Name] != "" {
				p.faults.Add(e.location("spec.public_ip"), "%s has the address %s, and can have only one: take it out of that spec first", e.Name, held[e.Name])
			}
		case *spec.Address:
			switch server, ok := e.resource.Linked[s.Server].(*spec.Server); {
			case !ok:
			case server.PublicIP:
				p.faults.Add(e.location("spec.server"), "%s has a public address of its own, and can have only one: turn its public_ip off, in this request or before", s.Server)
			case held[s.Server] != "":
				p.faults.Add(e.location("spec.server"), "%s has the address %s, and can have only one: move that away, in this request or before", s.Server, held[s.Server])
			default:
				held[s.Server] = e.Name
			}
		}
	}
	return err
}
