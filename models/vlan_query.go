package models

import (
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// VLANPool is the VLANs of one region. Each region has all of the operator's ranges to itself.
type VLANPool struct {
	Cloud, Region string
	Ranges        []VLANRangeUse
	// Held may have some that are in no range any more.
	Held []VLANHolder
}

// VLANRangeUse is a range, and how many of its VLANs are not known to be held.
type VLANRangeUse struct {
	infra.VLANRange
	Free int
}

// VLANHolder is who has one VLAN. Team and Resource are empty if Neutron has it for someone else.
type VLANHolder struct {
	Cloud, Region, Physnet string
	VLAN                   int `gorm:"column:vlan"`
	Since                  time.Time
	Team, Resource         string
}

// Segment is which VLAN it is.
func (h VLANHolder) Segment() infra.Segment { return infra.Segment{Physnet: h.Physnet, VLAN: h.VLAN} }

// VLANPools lists the regions where VLANs can be made or are held. The caller authorizes.
func (r Reader) VLANPools(ranges []infra.VLANRange) (pools []VLANPool, err error) {
	clouds, err := r.Clouds()
	if err != nil {
		return nil, err
	}
	held, err := all[VLANHolder](r.db.Table("vlans").
		Select("vlans.cloud, vlans.region, physnet, vlan, since, coalesce(teams.name, '') AS team, coalesce(resources.name, '') AS resource").
		Joins("LEFT JOIN objects ON objects.id = vlans.object_id").Joins("LEFT JOIN resources ON resources.id = objects.resource_id").
		Joins("LEFT JOIN teams ON teams.id = objects.team_id").Order("physnet, vlan"))
	for _, cloud := range clouds {
		for _, region := range cloud.RegionNames {
			pool := VLANPool{Cloud: cloud.Name, Region: region}
			pool.Held = slices.DeleteFunc(slices.Clone(held), func(h VLANHolder) bool { return h.Cloud != cloud.Name || h.Region != region })
			if cloud.Admin && cloud.Offers(region, infra.Networking) {
				pool.count(ranges)
			}
			if len(pool.Ranges)+len(pool.Held) > 0 {
				pools = append(pools, pool)
			}
		}
	}
	return pools, err
}

func (p *VLANPool) count(ranges []infra.VLANRange) {
	for _, r := range ranges {
		use := VLANRangeUse{r, r.Size()}
		for _, holder := range p.Held {
			if r.Contains(holder.Segment()) {
				use.Free--
			}
		}
		p.Ranges = append(p.Ranges, use)
	}
}
