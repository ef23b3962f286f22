package models

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zones of its own

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	usualDays  = 30
	maxPeriods = 1000
	maxYears   = 5
)

// UseAsk is a question about use over time, as it was typed. Any field may be empty.
type UseAsk struct {
	// From and To are each a time with its offset, or a date in Zone. The day To is included.
	From, To string
	Zone     string
	// Step is hour, day or month.
	Step string
	// Resource keeps one resource, with its children and its deleted namesakes.
	Resource string
}

// UseQuery is a UseAsk that has been understood.
type UseQuery struct {
	// TeamID is empty for all teams.
	TeamID   string
	Resource string
	// From and To are in the zone that was asked for. To is never in the future.
	From, To time.Time
	Step     string
}

// Query reads the question, for a team or, with no ID, for all.
func (ask UseAsk) Query(teamID string, now time.Time) (UseQuery, error) {
	var faults Faults
	name := strings.TrimSpace(ask.Zone)
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		zone = time.UTC
		faults.Add("tz", "%q is not a time zone such as UTC or Europe/Berlin", infra.Clip(name))
	}
	q := UseQuery{TeamID: teamID, Resource: strings.TrimSpace(ask.Resource), To: now.In(zone).Truncate(time.Millisecond), Step: ask.Step}
	if err := spec.CheckName(q.Resource); err != nil && q.Resource != "" {
		faults.Add("resource", "%v", err)
	}
	if to, given := readBound("to", ask.To, zone, 1, &faults); given && to.Before(q.To) {
		q.To = to
	}
	year, month, day := q.To.Add(-time.Millisecond).Date()
	q.From = midnight(year, month, day-usualDays+1, zone)
	if from, given := readBound("from", ask.From, zone, 0, &faults); given {
		q.From = from
	}
	switch length := q.To.Sub(q.From); {
	case length <= 0:
		faults.Add("from", "must be in the past, and before the end")
	case q.From.AddDate(maxYears, 0, 0).Before(q.To):
		faults.Add("from", "may be at most %d years before the end", maxYears)
	case length <= 3*24*time.Hour:
		q.Step = cmp.Or(q.Step, "hour")
	case length <= 125*24*time.Hour:
		q.Step = cmp.Or(q.Step, "day")
	}
	if q.Step = cmp.Or(q.Step, "month"); q.Step != "hour" && q.Step != "day" && q.Step != "month" {
		faults.Add("step", "must be hour, day or month")
	} else if len(faults) == 0 && len(q.periods()) > maxPeriods {
		faults.Add("step", "makes more than %d periods: take a longer step, or a shorter time", maxPeriods)
	}
	return q, faults.Err()
}

func readBound(field, text string, zone *time.Location, addDays int, faults *Faults) (bound time.Time, given bool) {
	if text = strings.TrimSpace(text); text == "" {
		return bound, false
	}
	// A plus sign that was not escaped in a query arrives as a space.
	bound, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "+", 1))
	if date, dateErr := time.Parse(time.DateOnly, text); dateErr == nil {
		bound, err = midnight(date.Year(), date.Month(), date.Day()+addDays, zone), nil
	}
	if err != nil || bound.Year() < 2000 {
		faults.Add(field, "%q is not a date such as 2030-01-31, or a time such as 2030-01-31T18:00:00Z", infra.Clip(text))
		return bound, false
	}
	return bound.In(zone).Truncate(time.Millisecond), true
}

// midnight is when a day begins, also where the clocks go forward just then.
func midnight(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() == 23 {
		return start.Add(time.Hour)
	}
	return start
}

// periods cuts the time at each step of its zone's calendar, so a day may have 23 hours or 25.
func (q UseQuery) periods() (periods []Use) {
	year, month, day := q.From.Date()
	sinceHour := time.Duration(q.From.Minute())*time.Minute + q.From.Sub(q.From.Truncate(time.Minute))
	for n, start := 1, q.From; start.Before(q.To) && n <= maxPeriods+1; n++ {
		end := q.From.Add(time.Duration(n)*time.Hour - sinceHour)
		switch q.Step {
		case "day":
			end = midnight(year, month, day+n, q.From.Location())
		case "month":
			end = midnight(year, month+time.Month(n), 1, q.From.Location())
		}
		if end.After(q.To) {
			end = q.To
		}
		periods, start = append(periods, Use{Start: start, End: end, Hours: spec.Usage{}}), end
	}
	return periods
}
