package openstack

import (
	"cmp"
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// A Trove instance has nothing but a name, which holds its marker.
var databaseDriver = driver{
	service: infra.Databases,
	watcher: infra.Databases,
	find:    findDatabase,
	create:  createDatabase,
	update:  growDatabase,
	// While it is being built Trove answers 422, which is a conflict that passes.
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return o.busy(), r.call(ctx, infra.Databases, http.MethodDelete, "instances/"+o.ID, nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		err := b.listInstances(ctx)
		instance, listed := b.instances[o.ID]
		if err == nil && !listed {
			instance, err = getInstance(ctx, b.Region, o.ID)
		}
		if err != nil {
			return infra.Seen{}, err
		}
		return instance.observe(ctx, b.Region, o)
	},
	marked: func(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
		err = b.listInstances(ctx)
		for _, instance := range b.instances {
			if name, marker, ok := infra.CutMarker(instance.Name); ok {
				marked = append(marked, infra.Marked{ID: instance.ID, Name: name, Marker: marker})
			}
		}
		return marked, err
	},
}

func findDatabase(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
	listed, err := listInstances(ctx, r)
	for _, instance := range listed {
		if instance.Name != o.markedName() {
			continue
		}
		seen, err := instance.observe(ctx, r, o)
		if err != nil {
			return nil, listFailed(err)
		}
		found = append(found, seen)
	}
	return found, err
}

// The database and its user are made by the same call, so an instance is never without them.
func createDatabase(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Database](o)
	flavor, err := lookUp(o, infra.Compute, (*infra.Inventory).Flavor, p.Flavor)
	if err != nil {
		return infra.Seen{}, err
	}
	version := p.Version
	if offered := o.Inventory.Versions(p.Engine); version == "" && len(offered) > 0 {
		version = offered[0] // a Trove with no default would refuse to choose
	}
	network, schemas := o.Peers[p.Network], []fields{{"name": infra.DatabaseName}}
	body := fields{
		"name": o.markedName(), "flavorRef": flavor.ID, "volume": fields{"size": p.SizeGB},
		"datastore": fields{"type": p.Engine}.set("version", version),
		"nics":      []fields{fields{"network_id": network.ID}.set("subnet_id", cmp.Or(o.Peers[p.Subnet].ID, network.Facts.SubnetID))},
		"databases": schemas,
		"users":     []fields{{"name": infra.DatabaseUser, "password": o.Secret.Reveal(), "databases": schemas}},
	}.set("availability_zone", zoneFor(o, o.Inventory.Zones))
	instance, err := exchange[troveInstance](ctx, r, infra.Databases, http.MethodPost, "instances", "instance", body)
	if is(err, NotFound) {
		err = reclassify(err, Refused) // an engine that it lacks, and not something of ours that is lost
	}
	return infra.Seen{ID: instance.ID, Phase: infra.Busy}, err
}

func growDatabase(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	instance, err := getInstance(ctx, r, o.ID)
	seen := instance.seen(o)
	if err != nil || !seen.Differs || seen.Phase == infra.Broken {
		return seen, unsent(err)
	}
	seen.Phase = infra.Busy
	body := fields{"resize": fields{"volume": fields{"size": paramsOf[infra.Database](o).SizeGB}}}
	err = r.call(ctx, infra.Databases, http.MethodPost, "instances/"+o.ID+"/action", body, nil)
	if is(err, Refused) {
		// An earlier call may have done it since the read.
		if now, readErr := getInstance(ctx, r, o.ID); readErr == nil && now.Volume.Size != instance.Volume.Size {
			err = reclassify(err, Unavailable)
		}
	}
	return seen, err
}
