package models

import (
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// PauseCloud holds back every new call to a cloud, for its maintenance. Requests are still
// accepted. Only admins may, and pausing it again does nothing.
func (tx *Tx) PauseCloud(actor Actor, name string) error {
	cloud, err := tx.cloudToControl(actor, name)
	if err != nil || cloud.PausedAt != nil {
		return err
	}
	tx.Emit(Event{Type: "cloud.paused", Actor: actor.Name, State: "paused", Message: "Paused the cloud " + name})
	tx.Emit(Event{Type: EventCloudChanged, State: "paused", Message: name + " is paused"})
	return tx.db.Select("paused_at", "paused_by").Updates(&Cloud{Name: name, PausedAt: &tx.Now, PausedBy: actor.Name}).Error
}

// ResumeCloud ends a pause. Unfinished requests get back the time that it took from them.
func (tx *Tx) ResumeCloud(actor Actor, name string) error {
	cloud, err := tx.cloudToControl(actor, name)
	if err != nil || cloud.PausedAt == nil {
		return err
	}
	// Every team is locked, in one order, as the rows of many change.
	if tx.store.Postgres() {
		if err := tx.db.Exec("SELECT 1 FROM teams ORDER BY id FOR NO KEY UPDATE").Error; err != nil {
			return err
		}
	}
	requests, err := all[*Request](tx.db.Where("finished_at IS NULL").Where(`id IN (
		SELECT request_id FROM changes JOIN resources ON resources.id = resource_id WHERE NOT ended AND cloud = ?
		UNION SELECT request_id FROM tickets WHERE cloud = ?)`, name, name))
	if err != nil {
		return err
	}
	for _, request := range requests {
		request.Deadline = request.Deadline.Add(min(tx.Now.Sub(*cloud.PausedAt), tx.Now.Sub(request.CreatedAt)))
		request.ResumedAt, request.DueAt = &tx.Now, &tx.Now // its job sets its resources going again
		if err := tx.SaveRequest(request); err != nil {
			return err
		}
	}
	tx.WantChore(ChoreKey{Task: TaskSignIn, Cloud: name}, tx.Now)
	tx.Emit(Event{
		Type: "cloud.resumed", Actor: actor.Name,
		Message: "Resumed the cloud " + name + " after " + tx.Now.Sub(*cloud.PausedAt).Round(time.Second).String(),
	})
	tx.Emit(Event{Type: EventCloudChanged, Message: name + " is no longer paused"})
	return tx.db.Select("paused_at", "paused_by").Updates(&Cloud{Name: name}).Error
}

func (tx *Tx) cloudToControl(actor Actor, name string) (*Cloud, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	if err := tx.reviseCloud(name); err != nil {
		return nil, err
	}
	return one[Cloud](tx.db.Where("name = ?", name), Errorf(CodeNotFound, "The portal has no cloud named %q.", infra.Clip(name)))
}

// Paused reports whether the cloud is.
func (r Reader) Paused(cloud string) (bool, error) {
	var count int64
	err := r.db.Model(&Cloud{}).Where("name = ? AND paused_at IS NOT NULL", cloud).Count(&count).Error
	return count > 0, err
}

// HeldByPause reports whether the request has work left on a cloud that is paused.
func (r Reader) HeldByPause(requestID string) (bool, error) {
	var count int64
	err := r.db.Model(&Cloud{}).Where(`paused_at IS NOT NULL AND name IN (
		SELECT cloud FROM changes JOIN resources ON resources.id = resource_id WHERE request_id = ? AND NOT ended
		UNION SELECT cloud FROM tickets WHERE request_id = ?)`, requestID, requestID).Count(&count).Error
	return count > 0, err
}
