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
// Teams come without their Start and End.
func (r Reader) HeaviestUses(q UseQuery, by UseSplit, weights map[string]float64, limit int) ([]Use, error) {
	if by == UseByTeam {
		return r.heaviestTeams(q, weights, limit)
	}
	since, until := q.clipped()
	order := fmt.Sprintf("sum(%s) DESC, %s", weighed("# * ("+until+" - "+since+")", weights), splitColumns[by])
	// All are ranked by one sum, and only the first are then read whole.
	ids, err := all[string](r.stretches(q).Select(splitColumns[by]).Group(splitColumns[by]).Order(order).Limit(limit))
	if err != nil {
		return nil, err
	}
	uses, _, err := split(r.stretches(q).Where(splitColumns[by]+" IN ?", ids).Order(order), q, by)
	return uses, err
}

func (r Reader) heaviestTeams(q UseQuery, weights map[string]float64, limit int) (uses []Use, err error) {
	var team string
	query := r.shifts(q).Joins("JOIN teams ON teams.id = team_id").Select("teams.name, " + eachKey("sum"+q.untilEnd(), ", ")).Group("teams.name").
		Having(eachKey("sum"+q.untilEnd(), " + ") + " > 0").Order("sum(" + weighed(q.untilEnd(), weights) + ") DESC, teams.name")
	err = eachRow(query.Limit(limit), []any{&team}, len(MeteredKeys), func(figures []float64) {
		uses = append(uses, Use{Team: team, Hours: inHours(figures)})
	})
	return uses, err
}

// weighed adds up a piece of SQL for each key, in the place of "#", times that key's weight.
func weighed(piece string, weights map[string]float64) string {
	terms := []string{"0"}
	for _, key := range MeteredKeys {
		if weights[key] != 0 {
			terms = append(terms, strings.ReplaceAll(piece, "#", key)+" * "+strconv.FormatFloat(weights[key], 'f', -1, 64))
		}
	}
	return strings.Join(terms, " + ")
}

// inHours takes the unit-milliseconds of each of MeteredKeys.
func inHours(figures []float64) spec.Usage {
	hours := spec.Usage{}
	for k, key := range MeteredKeys {
		hours[key] = spec.Rounded(figures[k] / msPerHour)
	}
	return hours
}

func split(query *gorm.DB, q UseQuery, by UseSplit) (uses []Use, ids []string, err error) {
	var row Use
	var id string
	var start, end int64
	since, until := q.clipped()
	query = query.Joins("JOIN teams ON teams.id = team_id").Group(splitColumns[by]).Select(fmt.Sprintf(
		"%s, min(teams.name), min(stretches.name), min(kind), min(parent), min(owner), min(%s), max(%s), %s",
		splitColumns[by], since, until, eachKey("sum(# * ("+until+" - "+since+"))", ", ")))
	first := []any{&id, &row.Team, &row.Resource, &row.Kind, &row.Parent, &row.Owner, &start, &end}
	err = eachRow(query, first, len(MeteredKeys), func(figures []float64) {
		use := row
		if by == UseByTeam {
			use = Use{Team: row.Team}
		}
		use.Start, use.End, use.Hours = time.UnixMilli(start).In(q.From.Location()), time.UnixMilli(end).In(q.From.Location()), inHours(figures)
		uses, ids = append(uses, use), append(ids, id)
	})
	return uses, ids, err
}
