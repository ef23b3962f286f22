package models

import (
	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// QuotaPrefix comes before the keys under which an identity's Uses has its quota.
const QuotaPrefix = "quota."

// Ledger is what a team uses in each identity's project, with that project's quota. The rest is under "".
type Ledger map[string]spec.Usage

// ProjectOf is the key in a Ledger for a resource. A database is in Trove's own project.
// The triggers that keep the tallies say the same in SQL.
func ProjectOf(kind spec.Kind, name, identity string) string {
	switch kind {
	case spec.KindIdentity:
		return name
	case spec.KindDatabase:
		return ""
	default:
		return identity
	}
}

// Add counts something so many times.
func (l Ledger) Add(project string, uses spec.Usage, times int) {
	for key, amount := range uses {
		if l[project] == nil {
			l[project] = spec.Usage{}
		}
		l[project][key] += amount * float64(times)
	}
}

// Plus returns the sum of the two.
func (l Ledger) Plus(other Ledger) Ledger {
	sum := Ledger{}
	for _, ledger := range []Ledger{l, other} {
		for project, uses := range ledger {
			sum.Add(project, uses, 1)
		}
	}
	return sum
}

// Total counts an identity's whole quota, as its credentials can fill that unseen, and not what is in it again.
func (l Ledger) Total() spec.Usage {
	return l.sum(func(uses spec.Usage, key string) float64 { return max(uses[key], uses[QuotaPrefix+key]) })
}

// Made counts only what has been asked of Slipway.
func (l Ledger) Made() spec.Usage {
	return l.sum(func(uses spec.Usage, key string) float64 { return uses[key] })
}

func (l Ledger) sum(count func(spec.Usage, string) float64) spec.Usage {
	total := spec.Usage{}
	for _, uses := range l {
		for _, key := range spec.LimitKeys {
			if amount := count(uses, key); amount > 0 {
				total[key] += amount
			}
		}
	}
	return total
}

// TeamLedger adds up what a team's resources use, until they are gone.
func (r Reader) TeamLedger(teamID string) (Ledger, error) { return ledgerOf(r.talliesOf(teamID)) }

// TeamUsage is the total of the team's ledger.
func (r Reader) TeamUsage(teamID string) (spec.Usage, error) {
	ledger, err := r.TeamLedger(teamID)
	return ledger.Total(), err
}

func ledgerOf(tallies *gorm.DB) (Ledger, error) {
	type alike struct {
		Project string
		Uses    spec.Usage `gorm:"serializer:json"`
		Count   int
	}
	groups, err := all[alike](tallies.Select("project, uses, sum(count) AS count").Group("project, uses"))
	ledger := Ledger{}
	for _, group := range groups {
		ledger.Add(group.Project, group.Uses, group.Count)
	}
	return ledger, err
}

// ProjectUsage adds up what Slipway has made in an identity's project, in one region of its cloud.
func (r Reader) ProjectUsage(teamID, identity string, cloud *Cloud, region string) (spec.Usage, error) {
	ledger, err := ledgerOf(r.talliesOf(teamID).Where("project = ? AND region IN ? AND kind <> ?", identity, cloud.spellings(region), spec.KindIdentity))
	return ledger[identity], err
}
