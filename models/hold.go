package models

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Admission is the record of a request that has been held.
type Admission struct {
	// Since is when its present wait began.
	Since time.Time `json:"since"`
	// ClockFrom is when the time up to its deadline began to run, and At is when it was admitted.
	ClockFrom time.Time  `json:"clock_from"`
	At        *time.Time `json:"at,omitempty"`
	Approval  *Approval  `json:"approval,omitempty"`
}

// Hold is what a held request is to do. Until it is admitted, no resource and no object knows of it.
type Hold struct {
	RequestID string `gorm:"primaryKey"`
	// Body is the order, as intake writes it. It is dropped on admission.
	Body infra.Secret `gorm:"serializer:secret"`
	// Timeout is the order's own, or 0.
	Timeout time.Duration
	Asker   Asker `gorm:"serializer:json"`
	// Plan is intake's, as JSON. Resources has what that leaves out of each.
	Plan      string
	Resources []HeldResource `gorm:"serializer:json"`
	// Adds is what it counts for against its team's limits meanwhile.
	Adds Ledger `gorm:"serializer:json"`
}

// HeldResource is one resource of a held plan.
type HeldResource struct {
	// ID is the one that it has, or will have. ETag is empty if it does not exist.
	ID          string            `json:"id"`
	ETag        string            `json:"etag,omitempty"`
	Name        string            `json:"name"`
	Kind        spec.Kind         `json:"kind"`
	Verb        Verb              `json:"verb"`
	Cloud       string            `json:"cloud,omitempty"`
	Region      string            `json:"region,omitempty"`
	Identity    string            `json:"identity,omitempty"`
	Parent      string            `json:"parent,omitempty"`
	Part        string            `json:"part,omitempty"`
	Import      string            `json:"import,omitempty"`
	Description string            `json:"description,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	// Lease is as it would have been had it started at once.
	Lease Lease `json:"lease,omitzero"`
}

// LeaseFrom is its lease were it admitted then: a new resource's duration has yet to begin.
func (h HeldResource) LeaseFrom(now time.Time) Lease {
	lease := h.Lease
	if asked, _ := spec.ParseExpiry(lease.Asked); h.ETag == "" && lease.ExpiresAt != nil && asked.At.IsZero() {
		lease.Grant(new(now.Add(lease.ExpiresAt.Sub(*lease.GrantedAt))), now)
	}
	return lease
}

// Awaiting reports whether the request waits to be admitted.
func (r *Request) Awaiting() bool { return r.Held != "" && !r.Ended() }

// StartedAt is when it was admitted, which for most is when they were accepted.
func (r *Request) StartedAt() time.Time {
	if r.Admission != nil && r.Admission.At != nil {
		return *r.Admission.At
	}
	return r.CreatedAt
}

// TimeAllowed is how long it was given to meet its deadline.
func (r *Request) TimeAllowed() time.Duration {
	if r.Admission != nil {
		return r.Deadline.Sub(r.Admission.ClockFrom)
	}
	return r.Deadline.Sub(r.CreatedAt)
}

// Resource returns the plan's resource of that name, or nil.
func (h *Hold) Resource(name string) *HeldResource {
	if at := slices.IndexFunc(h.Resources, func(r HeldResource) bool { return r.Name == name }); at >= 0 {
		return &h.Resources[at]
	}
	return nil
}

// Hold returns a request's hold. The caller authorizes.
func (r Reader) Hold(requestID string) (*Hold, error) {
	return one[Hold](r.db.Where("request_id = ?", requestID), Errorf(CodeNotFound, "The request started at once, so no plan was kept for it."))
}

// SaveHold stores a new or changed hold.
func (tx *Tx) SaveHold(hold *Hold) error {
	if err := tx.db.Where("request_id = ?", hold.RequestID).Delete(&Hold{}).Error; err != nil {
		return err
	}
	return tx.db.Create(hold).Error
}

// ReplanRequest stores a held request with the changes, and the steps, of a new plan.
func (tx *Tx) ReplanRequest(request *Request, steps []*Step) error {
	if err := tx.db.Where("request_id = ?", request.ID).Delete(&Change{}).Error; err != nil {
		return err
	}
	if err := insert(tx, request.Changes); err != nil {
		return err
	}
	if err := insert(tx, steps); err != nil {
		return err
	}
	return tx.SaveRequest(request)
}

// awaiting selects the IDs of a team's requests that wait to be admitted, in the words of their index.
func (r Reader) awaiting(teamID string) *gorm.DB {
	return r.via(r.db.Table("requests"), "requests", "requests_awaiting").Select("id").Where("team_id = ? AND held <> '' AND finished_at IS NULL", teamID)
}

// AnyAwaiting reports whether any of the team's requests waits to be admitted.
func (r Reader) AnyAwaiting(teamID string) (bool, error) {
	ids, err := all[string](r.awaiting(teamID).Limit(1))
	return len(ids) > 0, err
}

// HeldChanges returns, whole and oldest first, what the team's waiting requests are to do to these names.
func (r Reader) HeldChanges(teamID string, names []string) ([]*Change, error) {
	return among[*Change](r.heldChanges(teamID), "name IN ?", names)
}

func (r Reader) heldChanges(teamID string) *gorm.DB {
	return r.db.Where("request_id IN (?) AND verb <> ?", r.awaiting(teamID), VerbNone).Order("request_id")
}

// HeldAdds sums what the team's waiting requests would add, but for these.
func (r Reader) HeldAdds(teamID string, except []string) (Ledger, error) {
	type alike struct {
		Adds  Ledger `gorm:"serializer:json"`
		Count int
	}
	groups, err := all[alike](r.db.Table("holds").Select("adds, count(*) AS count").
		Where("request_id IN (?) AND request_id NOT IN ?", r.awaiting(teamID), append([]string{""}, except...)).Group("adds"))
	total := Ledger{}
	for _, group := range groups {
		for project, uses := range group.Adds {
			total.Add(project, uses, group.Count)
		}
	}
	return total, err
}

// MayBeRetried is false for a request that was turned down, or replaced by another, before it could start.
func (r *Request) MayBeRetried() bool {
	return r.Ended() && r.Failure != nil && (r.Held == "" || r.Failure.Code != FailureRejected && r.Failure.Code != FailureSuperseded)
}
