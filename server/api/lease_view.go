package api

import (
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
)

type leaseView struct {
	State    string     `json:"state" enum:"active,ending,expired,locked" doc:"ending once the warning has been given"`
	Holder   string     `json:"holder" doc:"The resource to extend: itself, or its topmost parent"`
	DeleteAt *time.Time `json:"delete_at" doc:"When its grace ends; null until it has expired"`
	Waiting  *string    `json:"waiting" doc:"Why it cannot be shelved, brought back or deleted yet"`
}

type lockView struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// showLease gives a view the lease and the lock of the resource that holds them.
func (view *resourceView) showLease(holder *models.Resource) {
	lease, state := holder.Lease, "active"
	switch {
	case lease.Lock != nil:
		state, view.Locked, view.Lock = "locked", true, &lockView{lease.Lock.By, lease.Lock.At.UTC()}
	case lease.Expired():
		state = "expired"
	case lease.Warned:
		state = "ending"
	}
	if lease.ExpiresAt == nil {
		return
	}
	view.ExpiresAt, view.Lease = new(lease.ExpiresAt.UTC()), &leaseView{State: state, Holder: holder.Name, Waiting: orNull(lease.Hindrance)}
	if lease.Expired() {
		view.Lease.DeleteAt = new(lease.DeleteAt.UTC())
	}
}

// LeasePatch is a team's lease rule in a PATCH. It is exported as Paging is.
type LeasePatch struct {
	DefaultLease  *string `json:"default_lease,omitempty" nullable:"true" example:"7d" doc:"The lease of a new server, pool, database, endpoint or environment that asks for none; null for the maximum, if there is one"`
	MaxLease      *string `json:"max_lease,omitempty" nullable:"true" example:"30d" doc:"How far ahead a lease of those kinds may end; null for no limit"`
	ShortenLeases bool    `json:"shorten_leases,omitempty" doc:"Have those that exist, unless they are locked, end within the maximum from now"`
}

func (p LeasePatch) change(nulls []string) models.LeaseChange {
	if slices.Contains(nulls, "default_lease") {
		p.DefaultLease = new("")
	}
	if slices.Contains(nulls, "max_lease") {
		p.MaxLease = new("")
	}
	return models.LeaseChange{Default: p.DefaultLease, Max: p.MaxLease, Shorten: p.ShortenLeases}
}
