package models

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// About selects a team's requests or events by the resources that they concern, deleted ones too.
//
// If few resources fit, they are gathered first. If many do, each row of the list is asked about as it is met.
type About struct {
	Kind spec.Kind
	// Labels are as in a ResourceFilter. So is Query, whose words may also be in what the list shows.
	Labels []string
	Query  string
}

// rowByRow ends a subquery that PostgreSQL would otherwise run for all rows before it gives the first.
const rowByRow = " LIMIT 1 OFFSET 0"

// A subject is the resources that a filter, or one word of it, is about.
type subject struct {
	// resources selects them all if they are rare. Otherwise it needs a condition that picks one.
	resources *gorm.DB
	rare      bool
	word      string
}

// subjects has one for the kind and the labels, with no word, and one for each word.
func (a About) subjects(r Reader, teamIDs []string) (subjects []subject, err error) {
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
			resources = resources.Where("resources.id IN (?)", r.bearers(teamIDs, term))
		}
		subjects = append(subjects, subject{resources.Session(&gorm.Session{}), rare, ""})
	}
	for _, word := range words {
		resources, rare, err := r.byRareWord(r.db.Table("resources").Where(having(word)), teamIDs, []string{word})
		if err != nil {
			return nil, err
		}
		if rare {
			resources = resources.Where("resources.team_id IN ?", teamIDs)
		}
		subjects = append(subjects, subject{resources.Session(&gorm.Session{}), rare, word})
	}
	return subjects, nil
}

func (a About) requests(r Reader, list *gorm.DB, teamID string) (*gorm.DB, error) {
	subjects, err := a.subjects(r, []string{teamID})
	if err != nil {
		return nil, err
	}
	for _, s := range subjects {
		word, concerned := fold(s.word), s.changedBy("requests.id")
		if s.rare {
			concerned = gorm.Expr("id IN (? UNION ALL SELECT CAST(? AS TEXT))", s.requests(), word)
		}
		shown := slices.Contains(Actions, Action(word))
		if word != "" && !shown {
			if err := r.db.Raw("SELECT EXISTS (SELECT 1 FROM requests WHERE team_id = ? AND created_by = ?)", teamID, word).Scan(&shown).Error; err != nil {
				return nil, err
			}
		}
		if shown || word != "" && !s.rare { // only then, as no index serves it
			concerned = anyOf(gorm.Expr("? IN (id, action, created_by)", word), concerned)
		}
		list = list.Where(concerned)
	}
	return list, nil
}

// events also go by their requests, since the event of a request for several resources names none.
func (a About) events(r Reader, list *gorm.DB, teamIDs []string) (_ *gorm.DB, search eventSearch, err error) {
	subjects, err := a.subjects(r, teamIDs)
	if err == nil && a.Query != "" {
		search.known, err = r.sieves("events")
	}
	if err != nil {
		return nil, search, err
	}
	for _, s := range subjects {
		concerned := s.metInEvents()
		if s.rare && a.Query == "" {
			concerned = gorm.Expr("seq IN (?)", s.events(teamIDs))
		} else if s.rare { // the list is walked in any case
			concerned = gorm.Expr("(resource IN (?) OR resource = '' AND request_id IN (?))", s.resources.Select("name"), s.requests())
		}
		if s.word != "" {
			// SQLite lowers only Latin letters, so others are found as they were written.
			concerned = anyOf(holding("lower(type || ' ' || actor || ' ' || message)", fold(s.word)), holding("message", s.word), concerned)
		}
		if list = list.Where(concerned); s.word != "" && s.rare {
			var blocks []int64
			if err := r.db.Raw("SELECT DISTINCT (seq - 1) / ? + 1 FROM (?) AS concerned", eventsPerBlock, s.events(teamIDs)).Scan(&blocks).Error; err != nil {
				return nil, search, err
			}
			search.mustHave(s.word, blocks)
		}
	}
	return list, search, nil
}

// requests selects the IDs of the requests that change a rare subject.
func (s subject) requests() clause.Expression {
	return gorm.Expr("SELECT request_id FROM changes WHERE resource_id IN (?)", s.resources.Select("id"))
}

// events selects the numbers of a rare subject's events.
func (s subject) events(teamIDs []string) clause.Expression {
	return gorm.Expr(`SELECT seq FROM events WHERE team_id IN ? AND resource IN (?)
		UNION ALL SELECT seq FROM events WHERE request_id IN (?) AND resource = ''`, teamIDs, s.resources.Select("name"), s.requests())
}

// changedBy is the condition that the request whose ID is in the column changes the subject.
func (s subject) changedBy(column string) clause.Expression {
	return gorm.Expr("EXISTS (SELECT 1 FROM changes WHERE changes.request_id = "+column+" AND EXISTS (?)"+rowByRow+")",
		s.resources.Select("1").Where("resources.id = changes.resource_id"))
}

// metInEvents is the condition that an event concerns the subject. The living and the deleted have an index each.
func (s subject) metInEvents() clause.Expression {
	named := s.resources.Select("1").Where("resources.team_id = events.team_id AND resources.name = events.resource").Session(&gorm.Session{})
	return gorm.Expr("CASE WHEN resource = '' THEN ? ELSE EXISTS (?"+rowByRow+") OR EXISTS (?"+rowByRow+") END",
		s.changedBy("events.request_id"), named.Where("removed_at IS NULL"), named.Where("removed_at IS NOT NULL"))
}
