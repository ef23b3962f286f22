package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

// remedy is something that an admin can do to requests that are held up.
type remedy struct {
	name, label string
	// past reports it, with a %s for the requests.
	past string
	// warning is what must be confirmed first, if anything.
	warning, consequence string
	apply                func(*intake.Intake, context.Context, models.Actor, string, models.Idempotency) (*models.Request, error)
}

var remedies = []*remedy{
	{name: "retry", label: "Retry now", past: "Trying %s again now.", apply: (*intake.Intake).Hurry},
	{
		name: "cancel", label: "Cancel", past: "Cancelled %s.", apply: (*intake.Intake).Cancel,
		warning:     "What has been made so far stays",
		consequence: "Nothing more is begun, and calls that were sent are seen through. The team can retry, and go on from here.",
	},
	{
		name: "rollback", label: "Roll back", past: "Rolling back %s.", apply: (*intake.Intake).CancelAndRollBack,
		warning:     "What has been made so far is deleted",
		consequence: "A rollback undoes only what its own request did. It needs the cloud to answer, so it may be held up by the same cause.",
	},
	{
		name: "abandon", label: "Abandon", past: "Abandoned %s. What is left in the cloud will be listed as orphans.", apply: (*intake.Intake).Abandon,
		warning: "What is left in the cloud becomes orphans",
		consequence: "Slipway makes no further call, and forgets the resources that were being made or deleted. " +
			"Their objects go on using quota until an admin removes them from the orphans. This cannot be undone.",
	},
}

func remedyNamed(name string) *remedy {
	if i := slices.IndexFunc(remedies, func(r *remedy) bool { return r.name == name }); i >= 0 {
		return remedies[i]
	}
	return nil
}

func (r *remedy) outcome(count int) string { return fmt.Sprintf(r.past, counted(count, "request")) }

func (r *remedy) suits(request *models.Request) bool {
	return r.name != "rollback" || request.Action == models.ActionApply
}

func (s *site) controlStuck(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	// A request's own buttons name it, as they share their form with the whole cause's.
	name, only, _ := strings.Cut(f.Get("intent"), " ")
	r := remedyNamed(name)
	if r == nil {
		return s.controlCloud(v, f, stuckRoute)
	}
	ids, err := s.requestsMeant(v, f, only)
	switch {
	case err != nil:
	case r.warning != "" && f.Get("confirmed") == "":
		return v.confirmRemedy(r, ids)
	default:
		if err = s.applyRemedy(v, r, ids); err == nil {
			return v.redirect(fmt.Sprintf("%s?done=%s&count=%d", stuckRoute, r.name, len(ids)))
		}
	}
	if f.refuse(err) {
		return s.showStuck(v, f)
	}
	return err
}

// requestsMeant returns the one request, or else those that are ticked, or else all of the cause's.
// The newest is first, so that a request is dealt with before those that it builds on.
func (s *site) requestsMeant(v *visit, f *form, only string) ([]string, error) {
	ids := strings.Fields(only)
	if len(ids) == 0 {
		ids = f.ids("request")
	}
	if len(ids) == 0 {
		var trouble *models.Trouble
		if err := s.Store.Snapshot(v.ctx, func(db models.Reader) (err error) {
			trouble, err = db.Trouble(s.Monitor)
			return err
		}); err != nil {
			return nil, err
		}
		cause := causeWithID(trouble.Causes, f.Get("cause"))
		if cause == nil {
			return nil, models.Errorf(models.CodeConflict, "That cause no longer holds up any request, so nothing was done.")
		}
		for _, stall := range cause.Stalls {
			ids = append(ids, stall.RequestID)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return slices.Compact(ids), nil
}

// ids reads a field that is repeated, or that holds many IDs with spaces between.
func (f *form) ids(name string) []string {
	return strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(strings.Join(f.Values[name], " "), "\x00", ""), ""))
}

// applyRemedy goes on past a request that refuses, as some will have ended since they were shown.
func (s *site) applyRemedy(v *visit, r *remedy, ids []string) error {
	var refusals []error
	for _, id := range ids {
		_, err := r.apply(s.Intake, v.ctx, v.actor, id, models.Idempotency{})
		if models.CodeOf(err) != "" {
			refusals = append(refusals, err)
		} else if err != nil {
			return err
		}
	}
	switch len(refusals) {
	case 0:
		return nil
	case len(ids):
		return refusals[0]
	default:
		return models.Errorf(models.CodeConflict, "%s Left %s alone. %v",
			r.outcome(len(ids)-len(refusals)), counted(len(refusals), "other"), refusals[0])
	}
}

func (v *visit) confirmRemedy(r *remedy, ids []string) error {
	requests, err := v.db.RequestsByID(ids[:min(len(ids), rowsPerPage)])
	if err != nil {
		return err
	}
	question := r.label + " " + counted(len(ids), "request") + "?"
	return v.show(http.StatusOK, question, remedyPage(r, question, ids, requests))
}
