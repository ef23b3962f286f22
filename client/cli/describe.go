package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

const recentEvents = 10

type describeCommand struct {
	Subject string `arg:"" name:"name|id" complete:"resource" help:"A resource's name, or a request's ID."`
	formatting
	connection
}

func (c *describeCommand) Run(ctx context.Context, s *session) error {
	if isRequestID(c.Subject) {
		return c.describeRequest(ctx, s)
	}
	r, err := s.resource(ctx, c.Subject)
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, r.JSON())
	}
	children, err := client.Collect(s.Team(r.Team).Resources(ctx, client.ResourceFilter{Parent: r.Name}))
	if err != nil {
		return err
	}
	var specText strings.Builder
	if err := (printer{&specText}).data("yaml", r.Spec); err != nil {
		return err
	}
	s.out.table("", facts(append([][]string{
		{"Name", r.Name}, {"Kind", string(r.Kind)}, {"State", r.State}, {"Description", r.Description}, {"Parent", r.Parent},
		{"Cloud", strings.TrimSpace(r.Cloud + " " + r.Region)}, {"Identity", r.Identity}, {"Imported from", r.Import},
		{"Created", timestamp(r.CreatedAt) + " by " + r.Owner}, {"Last request", r.LastRequest}, {"Held request", r.HeldRequest}, {"Upgrade to", r.Upgrade},
		{"Lease", describeLease(r)}, {"Locked", describeLock(r.Lock)},
	}, troubles(r.Waiting, r.Error)...)))
	s.out.section("Drift", each(r.Drift, cell))
	s.out.section("Labels", pairs(r.Labels))
	s.out.section("Spec", each(strings.Split(strings.TrimSuffix(specText.String(), "\n"), "\n"), cell))
	s.out.section("Outputs", pairs(r.Outputs))
	s.out.section("Children", each(children, resourceRow))
	s.out.section("Objects", each(r.Objects, func(o client.Object) []string { return []string{o.Key, o.Type, o.State, o.ID} }))
	return printRecent(ctx, s, client.EventFilter{Team: r.Team, Resource: r.Name})
}

func (c *describeCommand) describeRequest(ctx context.Context, s *session) error {
	r, err := s.Request(ctx, c.Subject)
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, r.JSON())
	}
	end := []string{"Deadline", timestamp(r.Deadline)}
	if r.Ended() {
		end = []string{"Took", span(r.FinishedAt.Sub(r.CreatedAt))}
	}
	s.out.table("", facts(append([][]string{
		{"Request", r.ID}, {"Team", r.Team}, {"Action", r.Action}, {"State", r.State}, {"Steps", steps(r)}, {"Estimate", timeLeft(r.Estimate, 0)},
		{"Created", timestamp(r.CreatedAt) + " by " + r.CreatedBy}, end, {"Approval", describeApproval(r.Approval)}, {"Rollback", r.Rollback}, {"Undoes", r.Undoes},
	}, troubles(r.Waiting, r.Error)...)))
	s.out.section("Changes", each(r.Changes, func(c client.Change) []string { return []string{c.Name, string(c.Kind), c.Verb} }))
	return printRecent(ctx, s, client.EventFilter{Request: r.ID})
}

func printRecent(ctx context.Context, s *session, filter client.EventFilter) error {
	filter.Last = recentEvents
	events, err := client.Collect(s.Events(ctx, filter))
	s.out.section("Latest events", each(events, func(e *client.Event) []string { return []string{timestamp(e.Time), e.Type, e.Message} }))
	return err
}

func troubles(waiting *client.Waiting, failure *client.Failure) (rows [][]string) {
	if waiting != nil {
		rows = [][]string{{"Waiting", describeWait(waiting)}, {"Waiting since", timestamp(waiting.Since)}}
	}
	if failure != nil {
		rows = append(rows, []string{"Error", fmt.Sprintf("%s (%s)", failure.Message, failure.Code)},
			[]string{"Advice", failure.Advice}, []string{"Cloud's call", failure.CloudRequestID})
	}
	return rows
}

// facts keeps the pairs that have a value.
func facts(pairs [][]string) (rows [][]string) {
	for _, pair := range pairs {
		if pair[1] != "" {
			rows = append(rows, []string{pair[0] + ":", pair[1]})
		}
	}
	return rows
}

func pairs[V any](entries map[string]V) [][]string {
	return each(slices.Sorted(maps.Keys(entries)), func(key string) []string { return []string{key, fmt.Sprint(entries[key])} })
}

func cell(text string) []string { return []string{text} }
