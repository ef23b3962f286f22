package web

import (
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type requestView struct {
	frame
	*models.Request
	waterfall waterfall
	events    []models.Event
	// subject is the resource to go on to: a server or a pool if there is one. It is nil if none is left.
	subject *models.Resource
	// control holds the refusal of a cancel or a retry.
	control *form
	// result is what a deed has given. A viewer gets none.
	result map[string]string
	// held is nil if it started at once.
	held *heldView
}

func (*site) request(v *visit) error { return v.showRequest(newForm(nil)) }

// controlRequest cancels, rolls back, retries, approves or rejects.
func (s *site) controlRequest(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	var request *models.Request
	switch id := v.Param("id"); f.Get("intent") {
	case "cancel":
		request, err = s.Intake.Cancel(v.ctx, v.actor, id, models.Idempotency{})
	case "rollback":
		request, err = s.Intake.CancelAndRollBack(v.ctx, v.actor, id, models.Idempotency{})
	case "retry":
		// Pressed again, it leads to the first retry, which has a button of its own.
		request, err = s.Intake.Retry(v.ctx, v.actor, id, models.Idempotency{Key: "retry:" + id})
	case "approve", "reject":
		if _, err = v.db.Request(v.actor, id, models.Viewer); err == nil {
			request, err = s.decide(v, id, f)
		}
	default:
		if _, err = v.db.Request(v.actor, id, models.Member); err == nil {
			err = models.Errorf(models.CodeInvalid, "The form asked neither to cancel nor to retry.")
		}
	}
	switch {
	case err == nil:
		return v.redirect(requestRoute(request.ID))
	case f.refuse(err):
		return v.showRequest(f)
	default:
		return err
	}
}

func (v *visit) showRequest(control *form) error {
	request, err := v.db.Request(v.actor, v.Param("id"), models.Viewer)
	if err != nil {
		return err
	}
	v.enter(&models.Team{ID: request.TeamID, Name: request.Team})
	v.place = teamRoute(request.Team, "requests")
	v.ownRequest = request.ID
	if err := v.db.EstimateRequests(request); err != nil {
		return err
	}
	view := requestView{frame: v.frame, Request: request, control: control}
	if view.waterfall, err = loadWaterfall(v.db, request, nowIn(v.ctx)); err != nil {
		return err
	}
	if view.held, err = v.loadHeld(request, control); err != nil {
		return err
	}
	if view.subject, err = subjectOf(v.db, request); err != nil {
		return err
	}
	if view.result, err = reach.ResultOf(v.db, v.actor, request); err != nil {
		return err
	}
	filter := models.EventFilter{TeamIDs: []string{request.TeamID}, RequestID: request.ID, Coarse: true, Newest: true, Limit: rowsPerPage}
	if view.events, _, err = v.db.Events(filter); err != nil {
		return err
	}
	slices.Reverse(view.events) // so that a new line moves none that is being read
	return v.show(control.status(), request.Title(), requestPage(view))
}

func subjectOf(db models.Reader, request *models.Request) (*models.Resource, error) {
	if len(request.Changes) == 0 {
		return nil, nil //nolint:nilnil // having none is no fault
	}
	i := slices.IndexFunc(request.Changes, func(c *models.Change) bool {
		return (c.Kind == spec.KindServer || c.Kind == spec.KindPool) && c.Verb != models.VerbNone && !c.Along
	})
	resources, err := db.ResourcesByID([]string{request.Changes[max(i, 0)].ResourceID})
	if len(resources) == 0 || resources[0].RemovedAt != nil {
		return nil, err
	}
	return resources[0], err
}

func (v requestView) canCancel() bool {
	return v.can(models.Member) && !v.Ended() && !v.RollingBack()
}

// epilogue is for a request that has succeeded, and left no resource to go on to.
func (v requestView) epilogue() (title, text string) {
	switch {
	case v.Action == models.ActionRollback:
		return "Rolled back", "What it lists has the spec that it had before the request that it undoes, or is gone if it had none."
	case v.Keep:
		return "All done", "Slipway has forgotten what it listed, which is left in the cloud."
	case v.Action == models.ActionDelete:
		return "All done", "Everything that it listed is gone from Slipway, and what Slipway had made or adopted for it is gone from the cloud."
	default:
		return "All done", "What it made has changed since."
	}
}

func (v requestView) canRetry() bool {
	return v.can(models.Member) && v.MayBeRetried() && v.Failure.Code != models.FailureSuperseded
}
