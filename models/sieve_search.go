package models

import (
	"math"
	"slices"

	"gorm.io/gorm"
)

// fewHaving returns the IDs of all the resources that have a word, deleted ones too, if they are few.
// With no teamIDs it looks in all teams. The caller must still keep to its own.
func (r Reader) fewHaving(teamIDs []string, word string) (ids []string, rare bool, err error) {
	known, err := r.sieves("resources")
	blocks := known.blocksWith(word)
	if err != nil || len(blocks) > few {
		return nil, false, err
	}
	sifted := r.via(r.db.Table("resources"), "resources", "resources_by_block").Select("id").Where(havingText(word))
	if len(teamIDs) > 0 {
		sifted = sifted.Where("team_id IN ?", teamIDs)
	}
	sifted = sifted.Session(&gorm.Session{})
	// Some may have been given a block since the sieves were read.
	found := gorm.Expr("? UNION ALL ?", sifted.Where("block IN ?", append(blocks, 0)), sifted.Where("block > ?", known.last()))
	if owners := ownersOf(word); owners != nil {
		found = gorm.Expr("? UNION ALL ?", found, owners)
	}
	err = r.db.Raw("? LIMIT ?", found, few+1).Scan(&ids).Error
	return ids, len(ids) <= few, err
}

// byRareWord has a query read only the resources that have one of the words, if there is one that few have.
func (r Reader) byRareWord(resources *gorm.DB, teamIDs, words []string) (_ *gorm.DB, narrowed bool, err error) {
	for _, word := range words {
		if ids, rare, err := r.fewHaving(teamIDs, word); rare || err != nil {
			return r.via(resources, "resources", "sqlite_autoindex_resources_1").Where("resources.id IN ?", ids), true, err
		}
	}
	return resources, false, nil
}

// A span is the events whose numbers are between two others.
type span struct{ after, before int64 }

// eventSearch is where a list's words may be: in some blocks, and in all that has not been sieved.
type eventSearch struct {
	known    sieves
	narrowed bool
	blocks   []int64
}

// mustHave leaves the blocks that may show the word, or are among `others`.
func (s *eventSearch) mustHave(word string, others []int64) {
	blocks := slices.DeleteFunc(append(s.known.blocksWith(word), others...), func(block int64) bool {
		_, left := slices.BinarySearch(s.blocks, block)
		return block > s.known.last() || s.narrowed && !left
	})
	slices.Sort(blocks)
	s.blocks, s.narrowed = slices.Compact(blocks), true
}

func (s *eventSearch) spans() (spans []span) {
	if !s.narrowed {
		return []span{{0, math.MaxInt64}}
	}
	for _, block := range append(s.blocks, s.known.last()+1) {
		if after := (block - 1) * eventsPerBlock; len(spans) == 0 || spans[len(spans)-1].before <= after {
			spans = append(spans, span{after: after})
		}
		spans[len(spans)-1].before = block*eventsPerBlock + 1
	}
	spans[len(spans)-1].before = math.MaxInt64
	return spans
}

// read runs the query on one span after another, until it has so many events. A bound of 0 is none.
func (s *eventSearch) read(query *gorm.DB, bounds span, newest bool, limit int) (events []Event, err error) {
	spans, order := s.spans(), "seq"
	if newest {
		slices.Reverse(spans)
		order = "seq DESC"
	}
	query = query.Order(order).Session(&gorm.Session{})
	for _, part := range spans {
		if part.after = max(part.after, bounds.after); bounds.before > 0 {
			part.before = min(part.before, bounds.before)
		}
		if part.after >= part.before {
			continue
		}
		found, err := all[Event](part.narrow(query).Limit(limit - len(events)))
		if events = append(events, found...); err != nil || len(events) == limit {
			return events, err
		}
	}
	return events, nil
}

// narrow leaves out an end that bounds nothing, which would only mislead a planner.
func (s span) narrow(events *gorm.DB) *gorm.DB {
	if s.after > 0 {
		events = events.Where("seq > ?", s.after)
	}
	if s.before < math.MaxInt64 {
		events = events.Where("seq < ?", s.before)
	}
	return events
}
