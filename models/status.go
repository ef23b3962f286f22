package models

import (
	"slices"
	"strings"
	"time"
)

// Reason is why something waits.
type Reason string

// The reasons.
const (
	// ReasonDependency is a wait for another object.
	ReasonDependency Reason = "dependency"
	// ReasonCloud is a cloud that is working.
	ReasonCloud Reason = "cloud"
	// ReasonBackoff is a cloud that is failing.
	ReasonBackoff Reason = "backoff"
	// ReasonBlocked is something in the cloud that stands in the way.
	ReasonBlocked Reason = "blocked"
	// ReasonQuota is a project that is full.
	ReasonQuota Reason = "quota"
	// ReasonApproval is a request that an admin has yet to approve.
	ReasonApproval Reason = "approval"
	// ReasonPaused is a cloud that an admin has paused.
	ReasonPaused Reason = "paused"
	// ReasonCredentials is a sign-in that fails, or leads to another project.
	ReasonCredentials Reason = "credentials"
)

// Reasons lists the reasons, from the most ordinary to the one that most needs a person.
var Reasons = []Reason{ReasonDependency, ReasonCloud, ReasonBackoff, ReasonBlocked, ReasonQuota, ReasonApproval, ReasonPaused, ReasonCredentials}

// Wait says what something waits for, and since when. Its zero value is no wait.
type Wait struct {
	Reason Reason    `json:"reason"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
}

// Troubled reports whether the wait is more than work taking its time.
func (w Wait) Troubled() bool { return w.rank() > Wait{Reason: ReasonCloud}.rank() }

// ForVLAN reports whether the quota that it waits for is the operator's range of VLANs. Neutron's own
// refusals for quota never use the word, and names have no capitals.
func (w Wait) ForVLAN() bool { return w.Reason == ReasonQuota && strings.Contains(w.Detail, "VLAN") }

// Worse returns the wait that a person would rather hear of: the graver, or else the older.
func (w Wait) Worse(other Wait) Wait {
	if other.rank() > w.rank() || other.Reason == w.Reason && other.Since.Before(w.Since) {
		return other
	}
	return w
}

// Set changes the wait, which keeps its start while the reason stays the same.
func (w *Wait) Set(reason Reason, detail string, now time.Time) {
	if w.Reason != reason {
		w.Since = now
	}
	w.Reason, w.Detail = reason, detail
}

func (w Wait) rank() int { return slices.Index(Reasons, w.Reason) }

// FailureCode says what sort of end a Failure is.
type FailureCode string

// The ways that work ends badly.
const (
	FailureTimeout    FailureCode = "timeout"
	FailureNoCapacity FailureCode = "no_capacity"
	FailureRefused    FailureCode = "cloud_refused"
	FailureFault      FailureCode = "cloud_fault"
	FailureDependency FailureCode = "dependency_failed"
	FailureSuperseded FailureCode = "superseded"
	FailureAbandoned  FailureCode = "abandoned"
	FailureCancelled  FailureCode = "cancelled"
	FailureRejected   FailureCode = "rejected"
	// FailureOutdated is a held request that would be refused by the time that its turn comes.
	FailureOutdated FailureCode = "outdated"
)

// Failure is why work ended badly, in the cloud's own words where there are any, and what to do next.
type Failure struct {
	Code           FailureCode `json:"code"`
	Message        string      `json:"message"`
	Advice         string      `json:"advice"`
	CloudRequestID string      `json:"cloud_request_id,omitempty"`
}

// Setback is a call for an object that came to nothing.
type Setback struct {
	At             time.Time `json:"at"`
	Message        string    `json:"message"`
	CloudRequestID string    `json:"cloud_request_id,omitempty"`
}
