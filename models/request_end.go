package models

import "slices"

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
		if err := tx.endRequestIfOver(change.RequestID); err != nil {
			return err
		}
	}
	return nil
}

// StopRequest ends a request before its work is done. Resources that no other request is waiting
// for fail, and so start nothing more.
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
		if err := tx.SaveResource(resource); err != nil {
			return err
		}
	}
	tx.Conclude(request, failure, actor)
	return tx.SaveRequest(request)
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

func (tx *Tx) endRequestIfOver(id string) error {
	var open int64
	if err := tx.db.Model(&Change{}).Where("request_id = ? AND NOT ended", id).Count(&open).Error; err != nil || open > 0 {
		return err
	}
	request, err := tx.Request(System, id, Viewer)
	if err != nil {
		return err
	}
	tx.Conclude(request, rootCause(request.Changes), "")
	return tx.SaveRequest(request)
}

// rootCause picks the failure that explains the others.
func rootCause(changes []*Change) (cause *Failure) {
	echoes := []FailureCode{FailureDependency, FailureSuperseded}
	for _, change := range changes {
		if change.Failure != nil && (cause == nil || slices.Index(echoes, change.Failure.Code) < slices.Index(echoes, cause.Code)) {
			cause = change.Failure
		}
	}
	return cause
}
