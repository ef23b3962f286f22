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
	read:    ports.reader(inOtherGroups),
	marked:  ports.marked,
	adopt:   adoptPort,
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
	return ports.create(ctx, r, o, body)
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
	return ports.update(ctx, r, o, fields{"security_groups": groups})
}

func groupsOf(o Object) (ids []string) {
	for _, group := range paramsOf[infra.Port](o).Groups {
		ids = append(ids, o.Peers[group].ID)
	}
	return ids
}
