package models

import "github.com/slipway-portal/slipway/models/spec"

// TeamUsage adds up what a team's resources use, until they are gone.
func (r Reader) TeamUsage(teamID string) (spec.Usage, error) {
	type alike struct {
		Uses  spec.Usage `gorm:"serializer:json"`
		Count int
	}
	groups, err := all[alike](r.resourcesOf(teamID).Select("uses, count(*) AS count").Where("uses IS NOT NULL").Group("uses"))
	total := spec.Usage{}
	for _, group := range groups {
		for key, amount := range group.Uses {
			total[key] += amount * float64(group.Count)
		}
	}
	return total, err
}
