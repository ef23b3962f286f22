package models

import (
	"time"

	"gorm.io/gorm"
)

// StepOutcome is how a step ended. It is empty until then.
type StepOutcome string

// The outcomes of a step.
const (
	StepDone   StepOutcome = "done"
	StepFailed StepOutcome = "failed"
	// StepStopped is a step whose request gave up on it, because of something else.
	StepStopped StepOutcome = "stopped"
)

// Step is the work on one object that a request waits for: a bar of its waterfall.
type Step struct {
	RequestID  string `gorm:"primaryKey"`
	ObjectID   string `gorm:"primaryKey"`
	ResourceID string
	Position   int
	Verb       Verb
	Outcome    StepOutcome
	// StartedAt is when the object stopped waiting for others.
	StartedAt  *time.Time
	FinishedAt *time.Time
	// Unusual is set if its time is no measure of the cloud's: it met trouble, only adopted, or came upon work that had begun.
	Unusual bool
	// Pace is set once it is done, unless it was unusual, to the sort of step that it is a sample of.
	Pace string

	// Object is as it is now. Its wait and failure are this step's only while Outcome is empty or failed.
	Object *Object `gorm:"-"`
}

// Steps returns a request's steps with their objects, in the order of its resources.
func (r Reader) Steps(requestID string) ([]*Step, error) {
	steps, err := all[*Step](r.db.Where("request_id = ?", requestID).Order("position"))
	if err != nil {
		return nil, err
	}
	objects, err := all[*Object](r.db.Where("id IN (SELECT object_id FROM steps WHERE request_id = ?)", requestID))
	byID := make(map[string]*Object, len(objects))
	for _, object := range objects {
		byID[object.ID] = object
	}
	for _, step := range steps {
		step.Object = byID[step.ObjectID]
	}
	return steps, err
}

// StartStep notes, for every request that waits for the object, that work on it has begun.
func (tx *Tx) StartStep(object *Object) error {
	return tx.openSteps(object.ResourceID).Where("object_id = ? AND started_at IS NULL", object.ID).Update("started_at", tx.Now).Error
}

// JoinSteps starts a new request's steps whose objects were being worked on before it came.
func (tx *Tx) JoinSteps(requestID string) error {
	return tx.db.Model(&Step{}).Where("request_id = ? AND outcome = '' AND started_at IS NULL", requestID).
		Where("EXISTS (SELECT 1 FROM objects WHERE id = object_id AND wait_reason NOT IN ('', ?))", ReasonDependency).
		Updates(&Step{StartedAt: &tx.Now, Unusual: true}).Error
}

// MarkStepUnusual keeps the work on the object out of its cloud's pace.
func (tx *Tx) MarkStepUnusual(object *Object) error {
	return tx.openSteps(object.ResourceID).Where("object_id = ?", object.ID).Update("unusual", true).Error
}

// FinishStep notes, for every request that waits for the object, how work on it ended.
func (tx *Tx) FinishStep(object *Object, outcome StepOutcome) error {
	steps := tx.openSteps(object.ResourceID).Where("object_id = ?", object.ID)
	if outcome != StepDone {
		return tx.finishSteps(steps, outcome)
	}
	return steps.Updates(map[string]any{"outcome": outcome, "finished_at": tx.Now, "pace": paceOfStep(object)}).Error
}

func (tx *Tx) openSteps(resourceID string) *gorm.DB {
	return tx.db.Model(&Step{}).Where("resource_id = ? AND outcome = ''", resourceID)
}

func (tx *Tx) finishSteps(steps *gorm.DB, outcome StepOutcome) error {
	return steps.Updates(&Step{Outcome: outcome, FinishedAt: &tx.Now}).Error
}
