package models

import (
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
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
		return page, badCursor()
	}
	matches := r.db.Where("removed_at IS NULL")
	var visible []string
	if !actor.Admin {
		visible = actor.TeamIDs()
		matches = matches.Where("team_id IN ?", visible)
	}
	if matches, _, err = r.byRareWord(matches, visible, words); err != nil {
		return page, err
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
