package models

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
)

// NoTeam is the AuditFilter.Team of what concerns the whole portal. No team can have that name.
const NoTeam = "-"

// AuditFilter selects events, as an admin has typed it. Its zero value selects all.
type AuditFilter struct {
	Actor   string `query:"actor" doc:"A person, token:NAME or system"`
	Team    string `query:"team" doc:"A name, or - for what concerns the whole portal"`
	Type    string `query:"type" doc:"A type such as request.failed, or a subject such as request"`
	Address string `query:"address" doc:"The IP address that the actor acted from"`
	From    string `query:"from" doc:"The first day in UTC, or a time as in RFC 3339"`
	To      string `query:"to" doc:"The last day in UTC, or a time to stop short of"`
	Query   string `query:"q" doc:"Words in the message, the resource's name or the request's ID"`
}

// AuditEntry is an event with its team's name.
type AuditEntry struct {
	Event
	Team string
}

// Audit lists events, newest first, without the fine grain of progress. Only admins may.
func (r Reader) Audit(actor Actor, filter AuditFilter, paging Paging) (page Page[AuditEntry], err error) {
	if err := actor.MustBeAdmin(); err != nil {
		return page, err
	}
	query, err := filter.narrow(r)
	if err != nil {
		return page, err
	}
	var before int64
	if paging.Cursor != "" {
		if before, err = strconv.ParseInt(paging.Cursor, 10, 64); err != nil || before <= 0 {
			return page, badCursor()
		}
	}
	limit := pageSize(paging.Limit)
	events, err := filter.read(r, query, before, limit+1)
	if err != nil {
		return page, err
	}
	if len(events) > limit {
		events, page.Next = events[:limit], strconv.FormatInt(events[limit-1].Seq, 10)
	}
	var teamIDs []string
	for _, event := range events {
		teamIDs = append(teamIDs, event.TeamID)
	}
	teams, err := r.TeamNames(teamIDs)
	for _, event := range events {
		page.Items = append(page.Items, AuditEntry{event, teams[event.TeamID]})
	}
	return page, err
}

// read returns the newest of the query's events that come before the one with that number, if it is not 0.
func (f AuditFilter) read(r Reader, query *gorm.DB, before int64, limit int) (events []Event, err error) {
	if f.byTime() {
		if before > 0 {
			query = query.Where("(time, seq) < ((SELECT time FROM events WHERE seq = ?), ?)", before, before)
		}
		return all[Event](r.via(query, "events", "events_by_time").Where("type <> 'object.changed'").Order("time DESC, seq DESC").Limit(limit))
	}
	var search eventSearch
	if f.Query != "" {
		if search.known, err = r.sieves("events"); err != nil {
			return nil, err
		}
	}
	for word := range strings.FieldsSeq(f.Query) {
		search.mustHave(word, nil)
	}
	return search.read(query, span{before: before}, true, limit)
}

// routineTypes are those that the index events_by_type leaves out, in its order.
var routineTypes = []string{
	EventObjectChanged, "request.accepted", "request.started", "request.succeeded", "resource.pending", "resource.provisioning", "resource.ready",
}

func (f AuditFilter) typeName() string { return strings.TrimSuffix(foldName(f.Type), ".*") }

func (f AuditFilter) rareType() bool {
	name := f.typeName()
	return name != "" && !slices.ContainsFunc(routineTypes, func(routine string) bool { return strings.HasPrefix(routine+".", name+".") })
}

// byTime reports whether dates narrow the list most, which then goes by its events' times.
func (f AuditFilter) byTime() bool {
	return f.From+f.To != "" && f.Actor+f.Address == "" && !f.rareType()
}

// narrow repeats the conditions of the partial indexes, which are otherwise not used.
func (f AuditFilter) narrow(r Reader) (*gorm.DB, error) {
	var faults Faults
	query := r.db.Where("type NOT IN ?", []string{EventObjectChanged, EventCloudChanged})
	if name := strings.TrimSpace(f.Actor); foldName(name) == System.Name {
		query = query.Where("actor = 'system'")
	} else if strings.Contains(name, ":") {
		query = query.Where("actor = ? AND actor <> 'system'", name)
	} else if name != "" {
		query = query.Where("actor = ? AND actor <> 'system'", foldName(name))
	}
	if name := foldName(f.Team); name == NoTeam {
		query = query.Where("team_id = ''")
	} else if name != "" {
		if team, err := r.Team(System, name, Viewer); CodeOf(err) == CodeNotFound {
			faults.Add("team", "there is no team named %q", infra.Clip(name))
		} else if err != nil {
			return nil, err
		} else {
			query = query.Where("team_id = ?", team.ID)
		}
	}
	if name := f.typeName(); strings.Contains(name, ".") {
		query = query.Where("type = ?", name)
	} else if name != "" {
		// The range is for the index, and holds in any collation.
		query = query.Where("type >= ? AND type < ? AND substr(type || '.', 1, ?) = ?", name, name+"zz", len(name)+1, name+".")
	}
	if f.rareType() {
		query = r.via(query, "events", "events_by_type").Where("type NOT IN " + literals(routineTypes))
	}
	if text := strings.TrimSpace(f.Address); text != "" {
		address, err := netip.ParseAddr(text)
		if err != nil {
			faults.Add("address", "must be an IP address, such as 192.0.2.7")
		}
		query = query.Where("address = ? AND address <> ''", address.Unmap().String())
	}
	if f.From != "" {
		query = query.Where("time >= ?", parseBound("from", f.From, 0, &faults))
	}
	if f.To != "" {
		query = query.Where("time < ?", parseBound("to", f.To, 1, &faults))
	}
	words, err := searchWords(f.Query, nil)
	if err != nil {
		return nil, err
	}
	for _, word := range words {
		// SQLite lowers only Latin letters, so others are found as they were written.
		query = query.Where(anyOf(holding("lower(message || ' ' || resource || ' ' || request_id)", fold(word)), holding("message", word)))
	}
	return query, faults.Err()
}

// parseBound reads a time, or a date and adds so many days to it.
func parseBound(field, text string, days int, faults *Faults) time.Time {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.AddDate(0, 0, days)
	}
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		faults.Add(field, "must be a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z")
	}
	return moment.UTC()
}
