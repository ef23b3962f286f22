package openstack

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const stepUnplug = "unplug"

// An interface has no marker: it is ours as the link between our server and our port. Its ID is the
// port's. Nova plugs one in before it answers and unplugs it afterwards, and Neutron tells when.
var interfaceDriver = driver{
	service: infra.Compute,
	watcher: infra.Networking,
	unique:  true,
	find:    findInterface,
	create:  plug,
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		server, _ := interfaceEnds(o)
		seen := infra.Seen{ID: o.ID, Phase: infra.Busy, Facts: infra.Facts{Step: stepUnplug}}
		return seen, r.call(ctx, infra.Compute, http.MethodDelete, "servers/"+server+"/os-interface/"+o.ID, nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		port, err := ports.lookUp(ctx, b, o.ID)
		switch server, _ := interfaceEnds(o); {
		case port.DeviceID != server:
			return gone, err
		case o.Facts.Step == stepUnplug:
			return o.busy(), err
		default:
			return infra.Seen{ID: o.ID, Phase: infra.Ready}, err
		}
	},
}

func interfaceEnds(o Object) (serverID, portID string) {
	p := paramsOf[infra.Interface](o)
	return o.Peers[p.Server].ID, o.Peers[p.Port].ID
}

func findInterface(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	server, portID := interfaceEnds(o)
	if server == "" || portID == "" {
		return nil, nil // a tombstone's, whose ends have gone too
	}
	port, err := ports.get(ctx, r, portID)
	if err != nil || port.DeviceID != server {
		return nil, forgiveAbsence(err)
	}
	return []infra.Seen{{ID: portID, Phase: infra.Ready}}, nil
}

// plug has nothing to do for a port that the server was booted with.
func plug(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	server, port := interfaceEnds(o)
	found, err := findInterface(ctx, r, o)
	if err = unsent(err); err == nil && len(found) == 0 {
		err = r.call(ctx, infra.Compute, http.MethodPost, "servers/"+server+"/os-interface", fields{"interfaceAttachment": fields{"port_id": port}}, nil)
	}
	return infra.Seen{ID: port, Phase: infra.Ready}, err
}

// bootPorts gives a new server all its ports, as most guests set up only those that they boot with.
// The extra ones are no params of its, since they come and go while it stays.
func bootPorts(o Object) []fields {
	first := paramsOf[infra.Server](o).Port
	all := []fields{{"port": o.Peers[first].ID}}
	for _, ref := range slices.Sorted(maps.Keys(o.Peers)) {
		if strings.HasPrefix(string(ref), string(infra.NewRef(first.Resource(), infra.ExtraPort))) {
			all = append(all, fields{"port": o.Peers[ref].ID})
		}
	}
	return all
}
