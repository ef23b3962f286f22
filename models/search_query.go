package models

import (
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// Found is a resource that a search has found, and its team's name.
type Found struct {
	*Resource
	Team string
}

// Search finds what a ResourceFilter's Query does, in all the teams that the actor can see. Names
// that are or have its first word come first, and among equals those of the team nearID.
func (r Reader) Search(actor Actor, query, nearID string, paging Paging) (page Page[Found], err error) {
	words, err := searchWords(query, nil)
	if err != nil || len(words) == 0 {
		return page, err
	}
	skipped, err := strconv.Atoi(paging.Cursor)
	if paging.Cursor != "" && (err != nil || skipped < 0) {
		return page, Invalid("cursor", "is not one that this list gave out; start again without it")
	}
	matches := r.db.Where("removed_at IS NULL")
	if !actor.Admin {
		matches = matches.Where("team_id IN ?", actor.TeamIDs())
	}
	for _, word := range words {
		matches = matches.Where(having(word))
	}
	first, limit := fold(words[0]), pageSize(paging.Limit)
	// An address that is the whole word comes before those that only start with it.
	best := gorm.Expr("name = ? DESC, substr(name, 1, ?) = ? DESC, ? DESC, ? DESC, team_id = ? DESC, name, team_id",
		first, len(first), first, holding("name", first), holding("(search || '\n')", "\n"+first+"\n"), nearID)
	resources, err := all[*Resource](matches.Order(clause.OrderBy{Expression: best}).Offset(skipped).Limit(limit + 1))
	if err != nil {
		return page, err
	}
	if len(resources) > limit {
		resources, page.Next = resources[:limit], strconv.Itoa(skipped+limit)
	}
	var teamIDs []string
	for _, resource := range resources {
		teamIDs = append(teamIDs, resource.TeamID)
	}
	teams, err := r.TeamNames(teamIDs)
	for _, resource := range resources {
		page.Items = append(page.Items, Found{resource, teams[resource.TeamID]})
	}
	return page, err
}

// About selects a team's requests or events by the resources that they concern, deleted ones too.
type About struct {
	Kind spec.Kind
	// Labels are as in a ResourceFilter. So is Query, whose words may also be in what the list shows.
	Labels []string
	Query  string
}

// narrow applies the filter to a list. concerning makes a condition of a query for resources, and
// showing of a word.
func (a About) narrow(
	r Reader, list *gorm.DB, teamIDs []string, concerning func(resources *gorm.DB) clause.Expression, showing func(word string) clause.Expression,
) (*gorm.DB, error) {
	resources := func() *gorm.DB { return r.db.Table("resources").Where("resources.team_id IN ?", teamIDs) }
	if a.Kind != "" || len(a.Labels) > 0 {
		list = list.Where(concerning(labelled(resources().Where("? IN ('', kind)", a.Kind), a.Labels)))
	}
	words, err := searchWords(a.Query, a.Labels)
	for _, word := range words {
		list = list.Where(anyOf(showing(word), concerning(resources().Where(having(word)))))
	}
	return list, err
}

func (a About) requests(r Reader, list *gorm.DB, teamID string) (*gorm.DB, error) {
	return a.narrow(r, list, []string{teamID}, changing("id"), func(word string) clause.Expression {
		return gorm.Expr("? IN (id, action, created_by)", fold(word))
	})
}

func (a About) events(r Reader, list *gorm.DB, teamIDs []string) (*gorm.DB, error) {
	concerning := func(resources *gorm.DB) clause.Expression {
		resources = resources.Session(&gorm.Session{})
		// The event of a request for several resources names none.
		return gorm.Expr("(resource IN (?) OR resource = '' AND ?)", resources.Select("name"), changing("request_id")(resources))
	}
	return a.narrow(r, list, teamIDs, concerning, func(word string) clause.Expression {
		// SQLite lowers only Latin letters, so others are found as they were written.
		return anyOf(holding("lower(type || ' ' || actor || ' ' || message)", fold(word)), holding("message", word))
	})
}

// changing makes the condition that the request whose ID is in the column changes one of some resources.
func changing(column string) func(resources *gorm.DB) clause.Expression {
	return func(resources *gorm.DB) clause.Expression {
		return gorm.Expr(column+" IN (SELECT request_id FROM changes WHERE resource_id IN (?))", resources.Select("id"))
	}
}
