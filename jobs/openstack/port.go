package openstack

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

const ports collection = "port"

var portDriver = driver{
	service: infra.Networking,
	find:    ports.find,
	create:  createPort,
	update:  updatePort,
	delete:  ports.delete,
	read:    readPort,
	marked:  ports.marked,
	adopt:   adoptPort,
}

func readPort(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	port, err := ports.lookUp(ctx, b, o.ID)
	if err != nil {
		return infra.Seen{}, err
	}
	seen := port.seen()
	seen.Differs = inOtherGroups(port, o) || atOtherAddress(port, o)
	seen.Facts.Openings, err = openingsOf(ctx, b, port, groupsOf(o))
	return seen, err
}

func atOtherAddress(port neutronObject, o Object) bool {
	wanted := paramsOf[infra.Port](o).Address
	return wanted != "" && wanted != port.seen().Facts.Address
}

// withAddress adds the fixed address, if there is one. Neutron adds those of SLAAC by itself.
func withAddress(body fields, o Object) fields {
	if address := paramsOf[infra.Port](o).Address; address != "" {
		body["fixed_ips"] = []fields{{"ip_address": address}}
	}
	return body
}

// inOtherGroups has no view on a port whose params name no group.
func inOtherGroups(port neutronObject, o Object) bool {
	wanted := slices.Sorted(slices.Values(groupsOf(o)))
	return len(wanted) > 0 && !slices.Equal(wanted, slices.Sorted(slices.Values(port.Groups)))
}

func createPort(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	body := fields{"name": o.Name, "network_id": o.Peers[paramsOf[infra.Port](o).Network].ID}
	if groups := groupsOf(o); len(groups) > 0 {
		body["security_groups"] = groups
	}
	return ports.create(ctx, r, o, withAddress(body, o))
}

func updatePort(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	groups := groupsOf(o)
	if len(groups) == 0 {
		// An empty list would cut the server off, which a port that was made with none is not.
		var err error
		if groups, err = defaultGroup(ctx, r); err != nil {
			return infra.Seen{}, err
		}
	}
	return ports.update(ctx, r, o, withAddress(fields{"security_groups": groups}, o))
}

func groupsOf(o Object) (ids []string) {
	for _, group := range paramsOf[infra.Port](o).Groups {
		ids = append(ids, o.Peers[group].ID)
	}
	return ids
}
