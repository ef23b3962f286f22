package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// An association has no marker: it is ours as the link between our floating IP and our port. Its ID
// is the floating IP's.
var associationDriver = driver{
	service: infra.Networking,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		address, port := associationEnds(o)
		if address == "" || port == "" {
			return nil, nil // a tombstone's, whose ends have gone too
		}
		n, err := floatingIPs.get(ctx, r, address)
		if err != nil || n.PortID != port {
			return nil, forgiveAbsence(err)
		}
		return []infra.Seen{n.association(o)}, nil
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		_, port := associationEnds(o)
		return point(ctx, r, o, port)
	},
	update: moveAssociation,
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		_, err := point(ctx, r, o, nil)
		return gone, err
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		n, err := floatingIPs.lookUp(ctx, b, o.ID)
		return n.association(o), err
	},
	adopt: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		n, err := floatingIPs.getOurs(ctx, r, o.Import)
		if err == nil && n.association(o).Differs {
			err = refusal("it does not lead to %s: import it without server, and set that afterwards", paramsOf[infra.Association](o).Port.Resource())
		}
		return n.association(o), err
	},
}

func associationEnds(o Object) (addressID, portID string) {
	p := paramsOf[infra.Association](o)
	return o.Peers[p.Address].ID, o.Peers[p.Port].ID
}

func (n neutronObject) association(o Object) infra.Seen {
	_, port := associationEnds(o)
	return infra.Seen{ID: n.ID, Phase: infra.Ready, Facts: infra.Facts{Address: n.FloatingIP, PortID: n.PortID}, Differs: n.PortID != port}
}

// point has the floating IP lead to a port, or with nil to none.
func point(ctx context.Context, r *Region, o Object, port any) (infra.Seen, error) {
	address, _ := associationEnds(o)
	if o.ID != "" {
		address = o.ID
	}
	n, err := exchange[neutronObject](ctx, r, infra.Networking, http.MethodPut, floatingIPs.path()+"/"+address, string(floatingIPs), fields{"port_id": port})
	return n.association(o), err
}

// moveAssociation lets go of the old port if the new one is taken, as two addresses that swap their
// servers would otherwise wait for each other.
func moveAssociation(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	_, port := associationEnds(o)
	seen, err := point(ctx, r, o, port)
	if !is(err, Conflict) || o.Facts.PortID == "" {
		return seen, err
	}
	seen, err = point(ctx, r, o, nil)
	seen.Differs, seen.Midway = false, true
	return seen, err
}
