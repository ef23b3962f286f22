package models

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// UseSplit is what a report of use has a row for.
type UseSplit string

// The splits.
const (
	UseByTime     UseSplit = "time"
	UseByTeam     UseSplit = "team"
	UseByResource UseSplit = "resource"
	// UseByInterval has a row for each time in which a resource's use did not change.
	UseByInterval UseSplit = "interval"
)

// UseSplits lists the splits.
var UseSplits = []UseSplit{UseByTime, UseByTeam, UseByResource, UseByInterval}

var splitColumns = map[UseSplit]string{UseByTeam: "team_id", UseByResource: "resource_id", UseByInterval: "stretches.id"}

// Uses returns a page of a report, oldest first. One by time has only one page.
func (r Reader) Uses(q UseQuery, by UseSplit, paging Paging) (Page[Use], error) {
	if by == UseByTime {
		periods, err := r.UseOverTime(q)
		return Page[Use]{Items: periods}, err
	}
	query, limit := r.stretches(q), pageSize(paging.Limit)
	if paging.Cursor != "" {
		last, err := readCursor(paging.Cursor)
		if err != nil {
			return Page[Use]{}, err
		}
		query = query.Where(splitColumns[by]+" > ?", last)
	}
	uses, ids, err := split(query.Order(splitColumns[by]).Limit(limit+1), q, by)
	if len(uses) <= limit {
		return Page[Use]{Items: uses}, err
	}
	return Page[Use]{uses[:limit], cursorAfter(ids[limit-1])}, err
}

// HeaviestUses returns the teams or resources that have used most, where each amount has a weight.
func (r Reader) HeaviestUses(q UseQuery, by UseSplit, weights map[string]float64, limit int) ([]Use, error) {
	terms := make([]string, len(MeteredKeys))
	for i, key := range MeteredKeys {
		terms[i] = key + " * " + strconv.FormatFloat(weights[key], 'f', -1, 64)
	}
	since, until := q.clipped()
	order := fmt.Sprintf("sum((%s) * (%s - %s)) DESC, %s", strings.Join(terms, " + "), until, since, splitColumns[by])
	uses, _, err := split(r.stretches(q).Order(order).Limit(limit), q, by)
	return uses, err
}

func split(query *gorm.DB, q UseQuery, by UseSplit) (uses []Use, ids []string, err error) {
	var row Use
	var id string
	var start, end int64
	since, until := q.clipped()
	query = query.Joins("JOIN teams ON teams.id = team_id").Group(splitColumns[by]).Select(fmt.Sprintf(
		"%s, min(teams.name), min(stretches.name), min(kind), min(parent), min(owner), min(%s), max(%s), %s",
		splitColumns[by], since, until, sums("("+until+" - "+since+")")))
	first := []any{&id, &row.Team, &row.Resource, &row.Kind, &row.Parent, &row.Owner, &start, &end}
	err = eachRow(query, first, len(MeteredKeys), func(figures []float64) {
		use := row
		if by == UseByTeam {
			use = Use{Team: row.Team}
		}
		use.Start, use.End, use.Hours = time.UnixMilli(start).In(q.From.Location()), time.UnixMilli(end).In(q.From.Location()), spec.Usage{}
		for k, key := range MeteredKeys {
			use.Hours[key] = spec.Rounded(figures[k] / msPerHour)
		}
		uses, ids = append(uses, use), append(ids, id)
	})
	return uses, ids, err
}
