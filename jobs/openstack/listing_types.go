package openstack

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

var catalogServices = listingType{noun: "service", filter: "type", settings: func(o Object) fields {
	p := paramsOf[infra.CatalogService](o)
	return fields{"type": p.ServiceType, "name": p.Name}
}}

var catalogEndpoints = listingType{noun: "endpoint", filter: "interface", settings: func(o Object) fields {
	p := paramsOf[infra.CatalogEndpoint](o)
	settings := fields{"service_id": o.Peers[p.Service].ID, "interface": p.Interface, "url": p.URL.With(o.Peers[p.Target].Facts.Address)}
	if p.Region != soleRegion {
		settings.set("region_id", p.Region)
	}
	return settings
}}

// Keystone takes a second service of any type, so it is asked first: the list that the request was
// checked against may be minutes old.
func createCatalogService(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	listed, err := catalogServices.list(ctx, r, nil)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	for _, l := range listed {
		if l.text("description") == o.Marker {
			return l.seenAs(catalogServices.wanted(o)), nil
		}
	}
	for _, l := range listed {
		if slices.Contains(aliases(l.text("type")), paramsOf[infra.CatalogService](o).ServiceType) {
			return infra.Seen{}, &Error{Class: Conflict, Service: infra.Identity, Message: fmt.Sprintf(
				"the catalog already has a service of the type %s that is not this endpoint's (%s)", tidy(l.text("type")), tidy(l.text("id")))}
		}
	}
	return catalogServices.create(ctx, r, o)
}

// aliases lists the types that clients take for the same service.
func aliases(serviceType string) []string {
	for _, service := range infra.Services {
		if types := cloudconfig.ServiceTypes(service); slices.Contains(types, serviceType) {
			return types
		}
	}
	return []string{serviceType}
}

// ServiceTypes lists, with their aliases, the types in the catalog that this installation did not
// register. Only an admin can read them.
func (c *Cloud) ServiceTypes(ctx context.Context, installation string) (types []string, err error) {
	r, err := c.Region(ctx, "")
	if err != nil {
		return nil, err
	}
	listed, err := catalogServices.list(ctx, r, nil)
	for _, l := range listed {
		if _, ours := infra.MarkedRow(installation, l.text("description")); !ours {
			types = append(types, aliases(l.text("type"))...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(types))), err
}
