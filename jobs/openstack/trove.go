package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

type troveInstance struct {
	ID, Name, Status string
	ProjectID        string `json:"tenant_id"`
	Hostname         string
	IP               []string
	Addresses        []struct{ Address, Type string }
	Volume           struct{ Size int }
	Datastore        struct{ Version string }
	Fault            struct{ Message string }
}

// host is its IPv4 address on our network, or what older releases and those with DNS give in its place.
func (t troveInstance) host() string {
	for _, a := range t.Addresses {
		if a.Type == "private" && !strings.Contains(a.Address, ":") {
			return a.Address
		}
	}
	return cmp.Or(append([]string{t.Hostname}, t.IP...)...)
}

func (t troveInstance) seen(o Object) infra.Seen {
	seen := infra.Seen{
		ID: t.ID, Differs: t.Volume.Size < paramsOf[infra.Database](o).SizeGB,
		Facts: infra.Facts{Zone: o.Facts.Zone, Address: cmp.Or(t.host(), o.Facts.Address), SizeGB: t.Volume.Size, Version: t.Datastore.Version},
	}
	switch t.Status {
	case "ACTIVE", "HEALTHY", "RESTART_REQUIRED":
		if seen.Facts.Address != "" {
			seen.Phase = infra.Ready
		}
	case "ERROR", "FAILED": // in any other state, its fault may be that of a call long past
		seen.Phase, seen.Fault = infra.Broken, cmp.Or(tidy(t.Fault.Message), "its status is "+t.Status)
		seen.NoCapacity = strings.Contains(t.Fault.Message, "No valid host")
	}
	return seen
}

// observe adds what a list leaves out: the fault of one that is broken, and the zone.
func (t troveInstance) observe(ctx context.Context, r *Region, o Object) (seen infra.Seen, err error) {
	if t.seen(o).Phase == infra.Broken && t.Fault.Message == "" {
		t, err = getInstance(ctx, r, t.ID)
	}
	if seen = t.seen(o); seen.Phase == infra.Ready && seen.Facts.Zone == "" {
		seen.Facts.Zone = cmp.Or(t.zone(ctx, r), infra.ZoneOf(o.Params), o.Zone)
	}
	return seen, err
}

// zone is told only by the instance's port, which is hidden on a network that is not ours. A database
// works without it, so a failure is no error: while it is unknown, each sweep asks again.
func (t troveInstance) zone(ctx context.Context, r *Region) string {
	listed, _ := ports.list(ctx, r, url.Values{"name": {"trove-" + t.ID}})
	for _, port := range listed {
		if zone, ok := strings.CutPrefix(port.DeviceOwner, "compute:"); ok && port.Name == "trove-"+t.ID {
			return zone
		}
	}
	return ""
}

func getInstance(ctx context.Context, r *Region, id string) (troveInstance, error) {
	return exchange[troveInstance](ctx, r, infra.Databases, http.MethodGet, "instances/"+id, "instance", nil)
}

// listInstances returns the project's. The plain list is always that of the token's project.
func listInstances(ctx context.Context, r *Region) ([]troveInstance, error) {
	if !r.standsIn() {
		return list[troveInstance](ctx, r, infra.Databases, "instances", "instances", nil)
	}
	listed, err := list[troveInstance](ctx, r, infra.Databases, "mgmt/instances", "instances", url.Values{"deleted": {"false"}, "project_id": {r.ProjectID}})
	return slices.DeleteFunc(listed, func(t troveInstance) bool { return t.ProjectID != r.ProjectID }), err
}

func (b *reading) listInstances(ctx context.Context) error {
	return listOnce(b, &b.instances, func(t troveInstance) string { return t.ID }, func() ([]troveInstance, error) { return listInstances(ctx, b.Region) })
}

func (r *Region) datastores(ctx context.Context) ([]infra.Datastore, error) {
	listed, err := list[struct {
		Name     string
		Default  string `json:"default_version"`
		Versions []struct{ ID, Name string }
	}](ctx, r, infra.Databases, "datastores", "datastores", nil)
	var offered []infra.Datastore
	for _, engine := range listed {
		for _, version := range engine.Versions {
			offered = append(offered, infra.Datastore{Engine: engine.Name, Version: version.Name, Default: version.ID == engine.Default})
		}
	}
	return offered, optional(err)
}
