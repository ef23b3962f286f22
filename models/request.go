package models

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// RequestState is where a request stands.
type RequestState string

// The states of a request.
const (
	RequestQueued    RequestState = "queued"
	RequestRunning   RequestState = "running"
	RequestSucceeded RequestState = "succeeded"
	RequestFailed    RequestState = "failed"
	RequestCancelled RequestState = "cancelled"
)

// RequestStates lists the states of a request.
var RequestStates = []RequestState{RequestQueued, RequestRunning, RequestSucceeded, RequestFailed, RequestCancelled}

// Verb is what happens to one resource or object.
type Verb string

// The verbs.
const (
	VerbCreate  Verb = "create"
	VerbUpdate  Verb = "update"
	VerbReplace Verb = "replace"
	VerbDelete  Verb = "delete"
	VerbNone    Verb = "none"
)

// Request is one accepted change to one or many resources, with a deadline and an outcome of its own.
type Request struct {
	ID        string
	TeamID    string
	Action    Action
	State     RequestState
	CreatedBy string
	// Keep is set on a delete that leaves the objects in the cloud.
	Keep bool
	// RollsBack is set if what it made is to be undone when it fails. It then has its Failure
	// before it ends, and ends with the request RollbackID, whose UndoesID leads back to it.
	RollsBack            bool
	RollbackID, UndoesID string
	// StatusKey opens this request's state, and nothing else, to someone with no token.
	StatusKey string
	// Trace is the W3C traceparent of its accept, if that was traced.
	Trace   string
	Failure *Failure `gorm:"serializer:json"`
	// Deed is set if the action is one.
	Deed *Deed `gorm:"serializer:json"`
	// Held is what it waits for to be admitted, approval or quota, or did when it ended having changed nothing.
	Held      Reason
	Admission *Admission `gorm:"serializer:json"`
	// AdmittedAs is set if it was held. It stands in for ID, to sort requests by when they took effect.
	AdmittedAs string
	CreatedAt  time.Time
	Deadline   time.Time
	// ResumedAt is when it last went on after a pause or a restore.
	ResumedAt  *time.Time
	FinishedAt *time.Time
	Schedule

	// The rest is worked out when the request is read.
	Team     string    `gorm:"-"`
	Changes  []*Change `gorm:"-"`
	Progress Progress  `gorm:"-"`
	Waiting  Wait      `gorm:"-"`
	// Estimate is set only by EstimateRequests.
	Estimate *Estimate `gorm:"-"`
}

// Progress counts a request's steps.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Change is what a request does to one resource. It is judged by its own generation.
type Change struct {
	RequestID string `gorm:"primaryKey"`
	Position  int    `gorm:"primaryKey;autoIncrement:false"`
	// ResourceID and Kind are empty for the delete of a name that did not exist.
	ResourceID string
	Name       string
	Kind       spec.Kind
	Verb       Verb
	Generation int
	// Proposed and Previous are left out when a request is read.
	Proposed spec.Spec `gorm:"serializer:spec"`
	Previous spec.Spec `gorm:"serializer:spec"`
	// Own is set if the generation is this request's doing, or that of one that it retries.
	Own bool
	// Along is set if the request only brings it about: it is a child, or follows from another
	// change. The request waits for it, and is judged by the others.
	Along bool
	// Part is set if it is along as a part of an environment, which needs all of it done.
	Part    bool
	Ended   bool
	Failure *Failure `gorm:"serializer:json"`
}

// Ended reports whether the request is over.
func (r *Request) Ended() bool { return r.FinishedAt != nil }

// asked returns the changes that it is judged by.
func (r *Request) asked() []*Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c *Change) bool { return c.Along })
}

// RollingBack reports whether the request has failed or been cancelled, and is being undone.
func (r *Request) RollingBack() bool { return r.Failure != nil && !r.Ended() }

// Title says in a few words what the request does, such as "Create web, net and 3 more".
func (r *Request) Title() string {
	verb, names := VerbNone, []string{}
	for _, change := range r.Changes {
		switch {
		case change.Verb == VerbNone || change.Along:
			continue
		case verb == VerbNone:
			verb = change.Verb
		case verb != change.Verb:
			verb = "change"
		}
		names = append(names, change.Name)
	}
	if len(names) == 0 {
		verb = Verb(r.Action)
		for _, change := range r.Changes {
			if !change.Along {
				names = append(names, change.Name)
			}
		}
	}
	switch {
	case r.Keep:
		verb = "forget"
	case r.Action != ActionApply && r.Action != ActionDelete:
		verb = Verb(r.Action.Words())
	}
	return strings.ToUpper(string(verb[:1])) + string(verb[1:]) + " " + Enumerate(names, 3)
}

// AddRequest stores a new request with its changes and steps.
func (tx *Tx) AddRequest(request *Request, steps []*Step) error {
	tx.AfterCommit(tx.store.Observer().Accepting(tx.db.Statement.Context, request))
	if err := tx.db.Create(request).Error; err != nil {
		return err
	}
	if err := insert(tx, request.Changes); err != nil {
		return err
	}
	return insert(tx, steps)
}

// SaveRequest stores a request's state and schedule.
func (tx *Tx) SaveRequest(request *Request) error {
	return tx.db.Select("state", "failure", "deed", "held", "admission", "admitted_as", "rolls_back", "rollback_id", "deadline", "resumed_at", "finished_at", "job_id", "due_at").Updates(request).Error
}

// TellOfRequest emits the event "request.<what>".
func (tx *Tx) TellOfRequest(request *Request, what, actor string) {
	event := request.event("request."+what, actor)
	if request.Failure != nil {
		event.Message += ": " + request.Failure.Message
	}
	tx.Emit(event)
}

func (r *Request) event(eventType, actor string) Event {
	event := Event{Type: eventType, TeamID: r.TeamID, Actor: actor, RequestID: r.ID, State: string(r.State), Message: r.Title(), NewsFor: r.newsFor()}
	if asked := r.asked(); len(asked) == 1 {
		event.Resource = asked[0].Name
	}
	return event
}
