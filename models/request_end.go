package models

import (
	"slices"
	"strings"
)

// EndChanges ends the open changes to a resource, which has come to rest: well if failure is nil.
// A request ends with its last change.
func (tx *Tx) EndChanges(resourceID string, failure *Failure) error {
	changes, err := all[*Change](tx.changes().Where("resource_id = ? AND NOT ended", resourceID))
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := tx.endChange(change, failure); err != nil {
			return err
		}
		if err := tx.reviewRequest(change); err != nil {
			return err
		}
	}
	return nil
}

// StopRequest gives up on a request's open changes. Resources that no other request is waiting for
// fail, and so start nothing more. The request ends, unless it rolls back.
func (tx *Tx) StopRequest(request *Request, failure *Failure, actor string) error {
	var open []string
	for _, change := range request.Changes {
		if !change.Ended {
			open = append(open, change.ResourceID)
			if err := tx.endChange(change, failure); err != nil {
				return err
			}
		}
	}
	resources, err := among[*Resource](
		tx.db.Where("NOT EXISTS (SELECT 1 FROM changes WHERE resource_id = resources.id AND NOT ended)"), "id IN ?", open)
	if err != nil {
		return err
	}
	for _, resource := range resources {
		tx.SetResourceState(resource, ResourceFailed, failure)
		resource.DueAt = &tx.Now
		if err := tx.SaveResource(resource); err != nil {
			return err
		}
	}
	if request.RollsBack && request.Held == "" {
		request.Failure = failure
		return tx.SaveRequest(request)
	}
	return tx.EndRequest(request, failure, actor)
}

// EndRequest concludes a stored request and, if it is a rollback, the request that it undoes.
func (tx *Tx) EndRequest(request *Request, failure *Failure, actor string) error {
	if request.Held == ReasonQuota {
		if err := tx.LeaveLine(request.ID); err != nil {
			return err
		}
	}
	tx.Conclude(request, failure, actor)
	if err := tx.SaveRequest(request); err != nil || request.UndoesID == "" {
		return err
	}
	undone, err := tx.Request(System, request.UndoesID, Viewer)
	if err != nil || !undone.RollingBack() {
		return err
	}
	return tx.EndRequest(undone, undone.AfterRollback(request), "")
}

// AfterRollback returns the request's failure with advice that tells how its rollback, which may be nil, went.
func (r *Request) AfterRollback(rollback *Request) *Failure {
	f := *r.Failure
	if f.Code == FailureCancelled {
		f.Advice = ""
	}
	switch {
	case rollback == nil:
		f.Advice += " There was nothing that could be rolled back." + r.notUndone(new(Request))
	case rollback.Failure != nil:
		f.Advice += " Its rollback, request " + rollback.ID + ", did not finish: " + rollback.Failure.Message
	default:
		f.Advice += " " + strings.Replace(rollback.Title(), "Roll back", "Rolled back:", 1) + "." + r.notUndone(rollback)
	}
	f.Advice = strings.TrimSpace(f.Advice)
	return &f
}

// notUndone tells what a rollback that succeeded has not put back as it was.
func (r *Request) notUndone(rollback *Request) (text string) {
	var left, emptied []string
	for _, change := range r.Changes {
		switch undone := slices.ContainsFunc(rollback.Changes, func(c *Change) bool { return c.Name == change.Name }); {
		case !undone && change.Own:
			left = append(left, change.Name)
		case undone && change.Verb == VerbReplace:
			emptied = append(emptied, change.Name)
		}
	}
	if len(left) > 0 {
		text += " Left as changed, since others count on it, or its old spec is refused or would cost data: " + Enumerate(left, 5) + "."
	}
	if len(emptied) > 0 {
		text += " Whatever had already been deleted of " + Enumerate(emptied, 5) + " was made again, empty."
	}
	return text
}

// Conclude gives a request its outcome and tells of it. The caller stores the request.
func (tx *Tx) Conclude(request *Request, failure *Failure, actor string) {
	request.State, request.Failure, request.FinishedAt = RequestSucceeded, failure, &tx.Now
	request.DueAt, request.Waiting = nil, Wait{}
	if failure != nil {
		request.State = RequestFailed
		if failure.Code == FailureSuperseded || failure.Code == FailureCancelled {
			request.State = RequestCancelled
		}
	}
	tx.TellOfRequest(request, string(request.State), actor)
	tx.AfterCommit(func() { tx.store.Observer().Ended(request) })
}

func (tx *Tx) endChange(change *Change, failure *Failure) error {
	change.Ended, change.Failure = true, failure
	if err := tx.db.Model(&Change{}).Where("request_id = ? AND position = ?", change.RequestID, change.Position).
		Select("ended", "failure").Updates(&Change{Ended: true, Failure: failure}).Error; err != nil {
		return err
	}
	outcome := StepDone
	if failure != nil {
		outcome = StepStopped
	}
	return tx.finishSteps(tx.openSteps(change.ResourceID).Where("request_id = ?", change.RequestID), outcome)
}

// reviewRequest follows the end of one change. A request that rolls back gives up at its first
// failure, since all that it went on to make would be undone.
func (tx *Tx) reviewRequest(ended *Change) error {
	id, failure := ended.RequestID, ended.Failure
	if ended.Along {
		failure = nil
	}
	var open int64
	if err := tx.db.Model(&Change{}).Where("request_id = ? AND NOT ended", id).Count(&open).Error; err != nil || open > 0 && failure == nil {
		return err
	}
	request, err := tx.Request(System, id, Viewer)
	switch {
	case err != nil || request.RollingBack():
		return err
	case request.RollsBack && failure != nil && failure.Code != FailureSuperseded:
		request.Failure, request.DueAt = failure, &tx.Now
		return tx.SaveRequest(request)
	case open > 0:
		return nil
	default:
		return tx.EndRequest(request, request.outcome(), "")
	}
}

// outcome is the failure of a request whose changes have all ended, or nil.
func (r *Request) outcome() *Failure {
	cause := rootCause(r.asked())
	if cause != nil && cause.Code == FailureDependency {
		return rootCause(r.Changes)
	}
	return cause
}

func rootCause(changes []*Change) *Failure {
	var failures []*Failure
	for _, change := range changes {
		failures = append(failures, change.Failure)
	}
	return RootCause(failures)
}

// RootCause picks the failure that explains the others. Any may be nil.
func RootCause(failures []*Failure) (cause *Failure) {
	echoes := []FailureCode{FailureDependency, FailureSuperseded}
	for _, failure := range failures {
		if failure != nil && (cause == nil || slices.Index(echoes, failure.Code) < slices.Index(echoes, cause.Code)) {
			cause = failure
		}
	}
	return cause
}
