package models

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// ApprovalState is where an approval stands.
type ApprovalState string

// The states of an approval. It stays wanted if its request ends with no decision.
const (
	ApprovalWanted   ApprovalState = "wanted"
	ApprovalGiven    ApprovalState = "approved"
	ApprovalRejected ApprovalState = "rejected"
)

const longestReason = 1000

// Approval is the question put to the admins about one plan, and their answer.
type Approval struct {
	State ApprovalState `json:"state"`
	// Why says in a sentence what calls for it.
	Why string `json:"why"`
	// Plan is a digest of the plan.
	Plan string `json:"plan"`
	// Askers names who asked and, if that is a token, who answers for it.
	Askers []string `json:"askers"`

	By     string     `json:"by,omitempty"`
	At     *time.Time `json:"at,omitempty"`
	Reason string     `json:"reason,omitempty"`
}

// Asker is as much of who asked for a held request as it takes to plan it again.
type Asker struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Admin bool   `json:"admin,omitempty"`
}

// Approval returns nil if the request has needed none.
func (r *Request) Approval() *Approval {
	if r.Admission == nil {
		return nil
	}
	return r.Admission.Approval
}

// AwaitsApproval reports whether the request waits for an admin.
func (r *Request) AwaitsApproval() bool { return r.Awaiting() && r.Held == ReasonApproval }

// MayBeGivenBy refuses all but the admins who have had no hand in the request.
func (a *Approval) MayBeGivenBy(actor Actor) error {
	if err := actor.MustBeAdmin(); err != nil {
		return err
	}
	switch slices.Index(a.Askers, actor.Name) {
	case -1:
		return nil
	case 0:
		return Errorf(CodeForbidden, "This request is your own, so another admin has to approve it.")
	default:
		return Errorf(CodeForbidden, "This request is from a token that you made or adopted, so another admin has to approve it.")
	}
}

// Decide records an answer. A rejection needs a reason.
func (a *Approval) Decide(state ApprovalState, actor Actor, reason string, now time.Time) error {
	reason = strings.Join(strings.Fields(reason), " ")
	if err := spec.CheckText(reason, longestReason); err != nil {
		return Invalid("reason", "%v", err)
	}
	if reason == "" && state == ApprovalRejected {
		return Invalid("reason", "is required, so that the team knows what to change")
	}
	a.State, a.By, a.At, a.Reason = state, actor.Name, &now, reason
	return nil
}

// Askers returns the actor's name and, for a token, those of its maker and its keeper.
func (r Reader) Askers(actor Actor) ([]string, error) {
	names := []string{actor.Name}
	tokens, err := all[Token](r.db.Where("id = ?", actor.ID))
	for _, token := range tokens {
		names = append(names, token.CreatedBy, token.Keeper)
	}
	return names, err
}

// AwaitingApproval lists the requests of all teams that wait for an admin, oldest first. The caller authorizes.
func (r Reader) AwaitingApproval(paging Paging) (Page[*Request], error) {
	query := r.db.Where("held <> '' AND finished_at IS NULL AND held = ?", ReasonApproval)
	page, err := paged(query, paging, "id", false, func(r *Request) string { return r.ID })
	if err != nil {
		return page, err
	}
	return page, r.describe(page.Items)
}

// TellOfHold emits an event of a held request, with a sentence after its title.
func (tx *Tx) TellOfHold(request *Request, eventType, actor, sentence string) {
	event := request.event(eventType, actor)
	if sentence != "" {
		event.Message += ": " + sentence
	}
	tx.Emit(event)
}
