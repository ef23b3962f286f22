package models

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// The lists of what a team may use.
const (
	AllowedClouds  = "clouds"
	AllowedRegions = "regions"
	AllowedFlavors = "flavors"
	AllowedImages  = "images"
)

// AllowedLists names the lists.
var AllowedLists = []string{AllowedClouds, AllowedRegions, AllowedFlavors, AllowedImages}

const maxAllowed = 500

// Allowed is what a team may use, by list. Without a list it may use all of that sort. Flavors and
// images go by name or ID.
type Allowed map[string][]string

// Has reports whether the team may use what goes by these names.
func (a Allowed) Has(list string, names ...string) bool {
	return len(a[list]) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(a[list], name) })
}

// HasPlace reports whether the team may use a region, or some region of the cloud for "".
func (a Allowed) HasPlace(cloud *Cloud, region string) bool {
	if region == "" {
		return a.Has(AllowedClouds, cloud.Name) && (len(cloud.RegionNames) == 0 || a.Has(AllowedRegions, cloud.RegionNames...))
	}
	return a.Has(AllowedClouds, cloud.Name) && a.Has(AllowedRegions, region)
}

// Cloud is where the team's resources go that name none: the first that it may use, or else the default one.
func (a Allowed) Cloud(clouds Clouds) *Cloud {
	if at := slices.IndexFunc(clouds, func(cloud *Cloud) bool { return a.HasPlace(cloud, "") }); at >= 0 {
		return clouds[at]
	}
	return clouds.Named("")
}

// Region is to a cloud's regions as Cloud is to clouds.
func (a Allowed) Region(cloud *Cloud) string {
	if at := slices.IndexFunc(cloud.RegionNames, func(region string) bool { return a.Has(AllowedRegions, region) }); at >= 0 {
		return cloud.RegionNames[at]
	}
	return cloud.DefaultRegion()
}

// Narrow returns what the team may use of a region's offer. Its own images are added after that.
func (a Allowed) Narrow(offer *infra.Inventory) *infra.Inventory {
	narrow := *offer
	narrow.Flavors = slices.DeleteFunc(slices.Clone(offer.Flavors), func(f infra.Flavor) bool { return !a.Has(AllowedFlavors, f.Name, f.ID) })
	narrow.Images = slices.DeleteFunc(slices.Clone(offer.Images), func(i infra.Image) bool { return !a.Has(AllowedImages, i.Name, i.ID) })
	// What is allowed by its ID alone may have a namesake that is not, and must then be asked for by that ID.
	for i, flavor := range narrow.Flavors {
		if _, err := offer.Flavor(flavor.Name); err != nil && !a.Has(AllowedFlavors, flavor.Name) {
			narrow.Flavors[i].Name = flavor.ID
		}
	}
	for i, image := range narrow.Images {
		if _, err := offer.Image(image.Name); err != nil && !a.Has(AllowedImages, image.Name) {
			narrow.Images[i].Name, narrow.Images[i].User = image.ID, image.Login()
		}
	}
	return &narrow
}

// setAllowed returns a few words for each list that has changed. A nil list is removed.
func (t *Team) setAllowed(change Allowed, clouds Clouds, faults *Faults) (done []string) {
	now := Allowed{}
	maps.Copy(now, t.Allowed)
	for _, list := range slices.Sorted(maps.Keys(change)) {
		at, names := "allowed."+infra.Clip(list), change[list]
		switch {
		case !slices.Contains(AllowedLists, list):
			faults.Add(at, "is not a known field%s", infra.Suggest(list, AllowedLists))
		case names != nil && len(names) == 0:
			faults.Add(at, "must name at least one; null allows them all")
		case len(names) > maxAllowed:
			faults.Add(at, "has %d names, and the most is %d", len(names), maxAllowed)
		}
		offered, ids, complete := clouds.Offered(list)
		var kept []string
		for i, name := range names {
			at, name := fmt.Sprintf("%s[%d]", at, i), strings.TrimSpace(name)
			if err := spec.CheckText(name, 255); err != nil {
				faults.Add(at, "%v", err)
			} else if name == "" || complete && !slices.Contains(slices.Concat(offered, ids, now[list]), name) {
				faults.Add(at, "%q is not among the portal's %s%s", infra.Clip(name), list, infra.Suggest(name, offered))
			}
			kept = append(kept, name)
		}
		slices.Sort(kept)
		switch kept = slices.Compact(kept); {
		case slices.Equal(kept, now[list]):
		case kept == nil:
			delete(now, list)
			done = append(done, "all "+list+" allowed")
		default:
			now[list] = kept
			done = append(done, list+" limited to "+Enumerate(kept, 10))
		}
	}
	t.Allowed = now
	return done
}

// Offered returns the names and IDs that one of the AllowedLists may hold, and whether every cloud has told its own.
func (clouds Clouds) Offered(list string) (names, ids []string, complete bool) {
	complete = true
	for _, cloud := range clouds {
		if list == AllowedClouds {
			names = append(names, cloud.Name)
			continue
		}
		complete = complete && len(cloud.Regions) > 0
		for _, region := range cloud.Regions {
			switch list {
			case AllowedRegions:
				names = append(names, region.Name)
			case AllowedFlavors:
				complete = complete && region.Inventory.Knows(infra.Compute)
				for _, flavor := range region.Inventory.Flavors {
					names, ids = append(names, flavor.Name), append(ids, flavor.ID)
				}
			case AllowedImages:
				complete = complete && region.Inventory.Knows(infra.Images)
				for _, image := range region.Inventory.Images {
					names, ids = append(names, image.Name), append(ids, image.ID)
				}
			}
		}
	}
	return names, ids, complete
}
