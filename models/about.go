package models

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// About selects a team's requests or events by the resources that they concern, deleted ones too.
type About struct {
	Kind spec.Kind
	// Labels are as in a ResourceFilter. So is Query, whose words may also be in what the list shows.
	Labels []string
	Query  string
}

// rowByRow ends a subquery that PostgreSQL would otherwise run for all rows before it gives the first.
const rowByRow = " LIMIT 1 OFFSET 0"

// A concern tells how the rows of a list relate to resources.
type concern struct {
	// gathered is the condition that a row concerns one of some resources, which are all read first.
	gathered func(resources *gorm.DB) clause.Expression
	// met is the same for very many, which all have the term: each row is asked about as it comes.
	met func(resources *gorm.DB, term string) clause.Expression
	// showing is the condition that a row shows a word.
	showing func(word string) clause.Expression
}

func (a About) narrow(r Reader, list *gorm.DB, teamIDs []string, c concern) (*gorm.DB, error) {
	words, err := searchWords(a.Query, a.Labels)
	if err != nil {
		return nil, err
	}
	if a.Kind != "" || len(a.Labels) > 0 {
		term, rare, err := r.rarestTerm(teamIDs, a.Kind, a.Labels)
		if err != nil {
			return nil, err
		}
		resources := labelled(r.db.Table("resources").Where("? IN ('', resources.kind)", a.Kind), a.Labels)
		if rare {
			list = list.Where(c.gathered(resources.Where("resources.id IN (?)", r.bearers(teamIDs, term)).Session(&gorm.Session{})))
		} else {
			list = list.Where(c.met(resources.Select("1").Session(&gorm.Session{}), term))
		}
	}
	for _, word := range words {
		resources := r.db.Table("resources").Where("resources.team_id IN ?", teamIDs).Where(having(word))
		list = list.Where(anyOf(c.showing(word), c.gathered(resources.Session(&gorm.Session{}))))
	}
	return list, nil
}

func (a About) requests(r Reader, list *gorm.DB, teamID string) (*gorm.DB, error) {
	return a.narrow(r, list, []string{teamID}, concern{
		gathered: func(resources *gorm.DB) clause.Expression { return gorm.Expr("id IN (?)", requestsFor(resources)) },
		met:      func(resources *gorm.DB, _ string) clause.Expression { return changing("requests.id", resources) },
		showing:  func(word string) clause.Expression { return gorm.Expr("? IN (id, action, created_by)", fold(word)) },
	})
}

// events also go by their requests, since the event of a request for several resources names none.
func (a About) events(r Reader, list *gorm.DB, teamIDs []string) (*gorm.DB, error) {
	return a.narrow(r, list, teamIDs, concern{
		gathered: func(resources *gorm.DB) clause.Expression {
			names, requests := resources.Select("name"), requestsFor(resources)
			if a.Query != "" { // for which the list is walked in any case
				return gorm.Expr("(resource IN (?) OR resource = '' AND request_id IN (?))", names, requests)
			}
			return gorm.Expr(`seq IN (SELECT seq FROM events WHERE team_id IN ? AND resource IN (?)
				UNION ALL SELECT seq FROM events WHERE request_id IN (?) AND resource = '')`, teamIDs, names, requests)
		},
		met: func(resources *gorm.DB, term string) clause.Expression {
			return gorm.Expr(`CASE WHEN resource = '' THEN ? ELSE EXISTS (SELECT 1 FROM terms
				WHERE terms.team_id = events.team_id AND term = ? AND live IN (TRUE, FALSE) AND named = events.resource AND EXISTS (?)`+rowByRow+`) END`,
				changing("events.request_id", resources), term, resources.Where("resources.id = terms.resource_id"))
		},
		showing: func(word string) clause.Expression {
			// SQLite lowers only Latin letters, so others are found as they were written.
			return anyOf(holding("lower(type || ' ' || actor || ' ' || message)", fold(word)), holding("message", word))
		},
	})
}

// requestsFor selects the IDs of the requests that change any of some resources.
func requestsFor(resources *gorm.DB) clause.Expression {
	return gorm.Expr("SELECT request_id FROM changes WHERE resource_id IN (?)", resources.Select("id"))
}

// changing is the condition that the request whose ID is in the column changes any of some resources.
func changing(column string, resources *gorm.DB) clause.Expression {
	return gorm.Expr("EXISTS (SELECT 1 FROM changes WHERE changes.request_id = "+column+" AND EXISTS (?)"+rowByRow+")", resources.Where("resources.id = changes.resource_id"))
}
