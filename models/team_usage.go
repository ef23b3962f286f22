package models

import (
	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// TeamUsage adds up what a team's resources use, until they are gone.
func (r Reader) TeamUsage(teamID string) (spec.Usage, error) { return usageOf(r.resourcesOf(teamID)) }

func usageOf(resources *gorm.DB) (spec.Usage, error) {
	type alike struct {
		Uses  spec.Usage `gorm:"serializer:json"`
		Count int
	}
	groups, err := all[alike](resources.Select("uses, count(*) AS count").Where("uses IS NOT NULL").Group("uses"))
	total := spec.Usage{}
	for _, group := range groups {
		for key, amount := range group.Uses {
			total[key] += amount * float64(group.Count)
		}
	}
	return total, err
}

// ProjectUsage adds up what Slipway has made in an identity's project, in one region of its cloud.
// Databases are left out, as they are in Trove's own.
func (r Reader) ProjectUsage(teamID, identity string, cloud *Cloud, region string) (spec.Usage, error) {
	regions := []string{region}
	if region == "" || region == cloud.DefaultRegion() {
		regions = []string{"", cloud.DefaultRegion()}
	}
	return usageOf(r.resourcesOf(teamID).Where("identity = ? AND region IN ? AND kind <> ?", identity, regions, spec.KindDatabase))
}
