package models

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Cloud is a configured cloud, as the last refresh found it. Reading it never calls the cloud.
type Cloud struct {
	Name string `gorm:"primaryKey"`
	// Position orders the clouds. The first is the default.
	Position  int
	Simulated bool
	// ProjectID is empty until a sign-in has worked.
	ProjectID   string
	ProjectName string
	// RegionNames has the default region first.
	RegionNames []string `gorm:"serializer:json"`
	// Admin is whether Slipway is an admin of the cloud, which it takes to make projects and VLANs.
	Admin bool
	// RoleNames are the roles that the cloud has. Only an admin can read them.
	RoleNames []string `gorm:"serializer:json"`
	// ServiceTypes are those that others have in its catalog. Only an admin can read them.
	ServiceTypes []string `gorm:"serializer:json"`
	// Problem is why the last sign-in failed.
	Problem string
	// PausedAt is set while an admin, PausedBy, holds back all calls to it.
	PausedAt *time.Time
	PausedBy string
	// Version changes whenever one of the cloud's offerings does.
	Version string

	// Regions is shared between readers, and must not be changed. It is empty until a sign-in has worked.
	Regions []*Region `gorm:"-"`
}

// Region is one region of a cloud.
type Region struct {
	Name      string
	Inventory *infra.Inventory
	// Offerings tells the health of each service.
	Offerings []*Offering
}

// Offering is what one service of one region offers.
type Offering struct {
	Cloud   string        `gorm:"primaryKey"`
	Region  string        `gorm:"primaryKey"`
	Service infra.Service `gorm:"primaryKey"`
	// Inventory is this service's share of the region's. It is nil until the service has answered.
	Inventory *infra.Inventory `gorm:"serializer:json"`
	// Problem is why the last refresh failed, and ReadAt is when the last one worked.
	Problem string
	ReadAt  *time.Time
}

// DefaultRegion is where resources go that name no region. It is empty while that is not known.
func (c *Cloud) DefaultRegion() string {
	if len(c.RegionNames) == 0 {
		return ""
	}
	return c.RegionNames[0]
}

// Inventory is what a region offers, or the default region for "". It is nil while that is not known.
func (c *Cloud) Inventory(region string) *infra.Inventory {
	for _, known := range c.Regions {
		if known.Name == cmp.Or(region, c.DefaultRegion()) {
			return known.Inventory
		}
	}
	return nil
}

// Offers reports whether the region is known to have the service.
func (c *Cloud) Offers(region string, service infra.Service) bool {
	if service == infra.Identity {
		return c.Admin
	}
	inventory := c.Inventory(region)
	return inventory != nil && !inventory.Lacks(service)
}

// Keystone's objects are recorded in the default region.
func (c *Cloud) keystoneSweep() ChoreKey {
	return ChoreKey{Task: TaskSweep, Cloud: c.Name, Region: c.DefaultRegion(), Service: infra.Identity}
}

// Clouds is the configured clouds, the default first.
type Clouds []*Cloud

// Named returns a cloud, or the default one for "". It is nil if there is no such cloud.
func (clouds Clouds) Named(name string) *Cloud {
	for _, cloud := range clouds {
		if name == "" || name == cloud.Name {
			return cloud
		}
	}
	return nil
}

type cachedRegions struct {
	version string
	regions []*Region
}

// Clouds returns the configured clouds with what they offer.
func (r Reader) Clouds() (Clouds, error) {
	clouds, err := all[*Cloud](r.db.Order("position"))
	if err != nil {
		return nil, err
	}
	for _, cloud := range clouds {
		// Every accept and most pages come here, and a big cloud's catalog is slow to decode.
		stored, _ := r.store.regions.Load(cloud.Name)
		cached, _ := stored.(cachedRegions)
		if cached.version != cloud.Version {
			offerings, err := all[*Offering](r.db.Where("cloud = ?", cloud.Name).Order("service"))
			if err != nil {
				return nil, err
			}
			cached = cachedRegions{cloud.Version, regionsOf(cloud, offerings)}
			r.store.regions.Store(cloud.Name, cached)
		}
		cloud.Regions = cached.regions
	}
	return clouds, nil
}

func regionsOf(cloud *Cloud, offerings []*Offering) []*Region {
	if cloud.ProjectID == "" {
		return nil
	}
	regions := make([]*Region, len(cloud.RegionNames))
	for i, name := range cloud.RegionNames {
		regions[i] = &Region{Name: name, Inventory: &infra.Inventory{}}
	}
	for _, offering := range offerings {
		if i := slices.Index(cloud.RegionNames, offering.Region); i >= 0 {
			regions[i].Offerings = append(regions[i].Offerings, offering)
			regions[i].Inventory.Add(offering.Service, offering.Inventory)
		}
	}
	return regions
}

// Offering returns nil unless the region is known to have the service.
func (c *Cloud) Offering(region string, service infra.Service) *Offering {
	for _, known := range c.Regions {
		if at := slices.IndexFunc(known.Offerings, func(o *Offering) bool { return o.Service == service }); known.Name == region && at >= 0 {
			return known.Offerings[at]
		}
	}
	return nil
}

// spellings are the ways that a row may name a region.
func (c *Cloud) spellings(region string) []string {
	if region == "" || region == c.DefaultRegion() {
		return []string{"", c.DefaultRegion()}
	}
	return []string{region}
}
