package openstack

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Object is what a driver is told of one object.
type Object struct {
	Params infra.Params
	Name   string
	Marker string
	Secret infra.Secret
	// ID and Facts are what is known of it so far.
	ID    string
	Facts infra.Facts
	// Zone is where it should go, if its params name no zone and the service has such a zone.
	Zone string
	// Import is the cloud ID of its resource's main object, for Adopt.
	Import string
	// Segment is the VLAN that has been claimed for it, for Create.
	Segment infra.Segment
	// Doomed is set when its whole resource is being deleted.
	Doomed bool
	// Purge is set for the delete of a resource whose spec says that what it holds goes too.
	Purge bool
	// Contested is set when it may have, or have had, a twin.
	Contested bool
	// SentAt is when the last call for it was sent.
	SentAt time.Time
	// Origin is the one of its Peers that it is filled from, if that is the team's and not the cloud's.
	Origin infra.Ref
	// Peers holds the objects that its params refer to.
	Peers     map[infra.Ref]infra.Seen
	Inventory *infra.Inventory
}

// driver is one object type: a few functions that never sleep, retry or store.
type driver struct {
	service infra.Service
	// watcher is the service that tells when it has settled, for a type that takes time.
	watcher infra.Service
	// unique is set where the cloud refuses a second create, rather than making a twin.
	unique bool

	find   func(context.Context, *Region, Object) ([]infra.Seen, error)
	create func(context.Context, *Region, Object) (infra.Seen, error)
	// update is nil where nothing that can change needs a call.
	update func(context.Context, *Region, Object) (infra.Seen, error)
	delete func(context.Context, *Region, Object) (infra.Seen, error)
	read   func(context.Context, *reading, Object) (infra.Seen, error)
	// marked lists what bears any marker. It is nil for a type that carries none.
	marked func(context.Context, *reading) ([]infra.Marked, error)
	// adopt finds the object that exists already, starting from Object.Import. It changes nothing,
	// and refuses one that is not as the params say.
	adopt func(context.Context, *Region, Object) (infra.Seen, error)
}

var drivers = map[infra.Type]driver{
	"network":             networkDriver,
	"existing_network":    borrowedNetworkDriver,
	"subnet":              subnetDriver,
	"router":              routerDriver,
	"router_interface":    routerInterfaceDriver,
	"security_group":      securityGroupDriver,
	"security_group_rule": ruleDriver,
	"port":                portDriver,
	"floating_ip":         floatingIPDriver,
	"keypair":             keypairDriver,
	"server":              serverDriver,
	"volume":              volumeDriver,
	"volume_attachment":   attachmentDriver,
	"container":           containerDriver,
	"container_key":       containerKeyDriver,
	"database_instance":   databaseDriver,
	"database_user":       databaseUserDriver,
	"server_metadata":     directionsDriver,

	"image":                   fetchedImageDriver,
	"server_image":            imageDriver(infra.Compute, createServerImage),
	"volume_image":            imageDriver(infra.Storage, createVolumeImage),
	"volume_snapshot":         volumeSnapshotDriver,
	"floating_ip_association": associationDriver,
	"server_interface":        interfaceDriver,

	"load_balancer":    balancers.driver(),
	"listener":         listeners.driver(),
	"balancer_pool":    balancerPools.driver(),
	"health_monitor":   monitors.driver(),
	"member":           members.driver(),
	"dns_record":       recordDriver,
	"catalog_service":  catalogServices.driver(createCatalogService),
	"catalog_endpoint": catalogEndpoints.driver(catalogEndpoints.create),

	"project":                projectDriver,
	"project_access":         accessDriver,
	"user":                   userDriver,
	"role_grant":             grantDriver,
	"application_credential": credentialDriver,
	"server_group":           serverGroupDriver,
	"compute_quota":          quotaDriver(infra.Compute),
	"volume_quota":           quotaDriver(infra.Storage),
	"network_quota":          quotaDriver(infra.Networking),
}

// ServiceOf is the service that makes objects of the type.
func ServiceOf(t infra.Type) infra.Service { return drivers[t].service }

// WatcherOf is the service to Watch when an object of the type is busy.
func WatcherOf(t infra.Type) infra.Service { return drivers[t].watcher }

// Find returns all that is ours for this object: what bears its exact marker, or the link that it stands for.
func (r *Region) Find(ctx context.Context, o Object) ([]infra.Seen, error) {
	return drivers[o.Params.Type()].find(ctx, r, o)
}

// Create makes the object with one call, which carries its marker.
func (r *Region) Create(ctx context.Context, o Object) (infra.Seen, error) {
	if r.barred != nil {
		return infra.Seen{}, r.barred
	}
	d := drivers[o.Params.Type()]
	seen, err := d.create(ctx, r, o)
	switch {
	case err == nil && seen.ID == "":
		return seen, &Error{Class: Unknown, Service: d.service, Message: d.service.Product() + "'s reply names no object"}
	case is(err, Quota) && d.service == infra.Networking:
		return seen, withQuotaFigures(ctx, r, err)
	case d.unique && (is(err, Conflict) || is(err, Refused)):
		found, findErr := d.find(ctx, r, o)
		if findErr != nil {
			return seen, reclassify(findErr, Unavailable)
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return seen, err
}

// Adopt finds the object among what the cloud has, and changes nothing.
func (r *Region) Adopt(ctx context.Context, o Object) (infra.Seen, error) {
	if r.barred != nil {
		return infra.Seen{}, r.barred
	}
	seen, err := drivers[o.Params.Type()].adopt(ctx, r, o)
	return seen, unsent(err)
}

// Update gives the object all its params. It is safe to repeat.
func (r *Region) Update(ctx context.Context, o Object) (infra.Seen, error) {
	if update := drivers[o.Params.Type()].update; update != nil {
		return update(ctx, r, o)
	}
	return infra.Seen{ID: o.ID, Phase: infra.Ready, Facts: o.Facts}, nil
}

// Delete removes the object, which is then Gone or, while the cloud works on it, Busy. It is safe to repeat.
func (r *Region) Delete(ctx context.Context, o Object) (infra.Seen, error) {
	seen, err := drivers[o.Params.Type()].delete(ctx, r, o)
	if is(err, NotFound) {
		return gone, nil
	}
	if is(err, Conflict) && ServiceOf(o.Params.Type()) == infra.Networking {
		err = withPortsInTheWay(ctx, r, o, err)
	}
	return seen, err
}
