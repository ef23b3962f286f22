package openstack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

// soleRegion names the region of a cloud whose catalog and settings name none.
const soleRegion = "default"

// catalog is Keystone's list of services and their addresses.
type catalog []tokens.CatalogEntry

// find returns the address of a service in a region, or "" if it has none.
func (c catalog) find(cfg cloudconfig.Config, region string, service infra.Service) string {
	want := cfg.Endpoint(region, service)
	if want.Override != "" {
		return want.Override
	}
	if len(want.Types) == 0 {
		want.Types = cloudconfig.ServiceTypes(service)
	}
	for _, serviceType := range want.Types {
		for _, iface := range want.Interfaces {
			if url := cmp.Or(c.url(serviceType, iface, want.Region), c.url(serviceType, iface, "")); url != "" {
				return url
			}
		}
	}
	return ""
}

func (c catalog) url(serviceType, iface, region string) string {
	for _, entry := range c {
		for _, e := range entry.Endpoints {
			if entry.Type == serviceType && e.Interface == iface && regionOf(e) == region {
				return e.URL
			}
		}
	}
	return ""
}

func regionOf(e tokens.Endpoint) string { return cmp.Or(e.RegionID, e.Region) }

// regions lists the regions to use, the default first.
func (c catalog) regions(cfg cloudconfig.Config) ([]string, error) {
	var regions []string
	for _, entry := range c {
		for _, e := range entry.Endpoints {
			if region := regionOf(e); region != "" && !slices.Contains(regions, region) {
				regions = append(regions, region)
			}
		}
	}
	if len(regions) == 0 {
		return []string{cmp.Or(cfg.Region, soleRegion)}, nil
	}
	slices.Sort(regions)

	first := cfg.Region
	if first == "" {
		first = slices.MaxFunc(regions, func(a, b string) int { return len(c.offered(cfg, a)) - len(c.offered(cfg, b)) })
	}
	if !slices.Contains(regions, first) && len(c.offered(cfg, first)) == 0 {
		return nil, &Error{Class: Credentials, Message: fmt.Sprintf("the catalog has no region %s: set region_name to one of %s",
			first, strings.Join(regions, ", "))}
	}
	if len(cfg.Regions) > 0 {
		regions = slices.Clone(cfg.Regions)
	}
	return append([]string{first}, slices.DeleteFunc(regions, func(r string) bool { return r == first })...), nil
}

func (c catalog) services(cfg cloudconfig.Config, regions []string) map[string][]infra.Service {
	services := make(map[string][]infra.Service, len(regions))
	for _, region := range regions {
		services[region] = c.offered(cfg, region)
	}
	return services
}

func (c catalog) offered(cfg cloudconfig.Config, region string) []infra.Service {
	return slices.DeleteFunc(slices.Clone(infra.Services), func(s infra.Service) bool { return c.find(cfg, region, s) == "" })
}
