package models

import (
	"time"

	"gorm.io/gorm"
)

// The events of a lease. The message of each is a whole sentence, fit to be mailed.
const (
	// EventLeaseEnding warns ahead of a lease's end.
	EventLeaseEnding = "resource.lease_ending"
	// EventLeaseEnded says that a resource has expired, and when it will be deleted.
	EventLeaseEnded = "resource.lease_ended"
	// EventLeaseHindered says why a resource is not shelved, deleted or brought back as was told.
	EventLeaseHindered = "resource.lease_hindered"
)

// Lease says how long a resource may stay. Only one without a parent has any: children follow theirs.
type Lease struct {
	// ExpiresAt is nil for never. GrantedAt is when it was set.
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	GrantedAt *time.Time `json:"granted_at,omitempty"`
	// Asked is the expires_at that was last applied, and Echoed one that only repeated what had been
	// read back. To apply either again changes nothing.
	Asked  string `json:"asked,omitempty"`
	Echoed string `json:"echoed,omitempty"`
	// Warned is set once its end has been told of, ahead or as it came.
	Warned bool `json:"warned,omitempty"`
	// DeleteAt is set when it expires, in the transaction that tells of it.
	DeleteAt *time.Time `json:"delete_at,omitempty"`
	// Hindrance says why what its end, or its renewal, calls for cannot be done yet.
	Hindrance string `json:"hindrance,omitempty"`
	// Waking is set from a renewal until the servers that expiry shelved are back.
	Waking bool  `json:"waking,omitempty"`
	Lock   *Lock `gorm:"serializer:json" json:"lock,omitempty"`
	// DueAt is when it is next looked at.
	DueAt *time.Time `json:"due_at,omitempty"`
}

// Lock keeps a resource from being deleted or replaced, and from expiring.
type Lock struct {
	ActorID string    `json:"actor_id"`
	By      string    `json:"by"`
	Admin   bool      `json:"admin,omitempty"`
	At      time.Time `json:"at"`
}

// Expired reports whether it has ended, and its grace begun.
func (l Lease) Expired() bool { return l.DeleteAt != nil }

// Runs reports whether it is to end, or has.
func (l Lease) Runs() bool { return l.ExpiresAt != nil && l.Lock == nil }

// Grant starts it afresh, to end then, or never for nil.
func (l *Lease) Grant(end *time.Time, now time.Time) {
	l.Waking = l.Waking || l.Expired()
	l.ExpiresAt, l.GrantedAt, l.Warned, l.DeleteAt, l.Hindrance, l.DueAt = end, &now, false, nil, "", &now
}

// DueBy has it looked at no later than then.
func (l *Lease) DueBy(at time.Time) {
	if l.DueAt == nil || at.Before(*l.DueAt) {
		l.DueAt = &at
	}
}

// SaveLease stores a resource's lease, and nothing else of it.
func (tx *Tx) SaveLease(resource *Resource) error {
	return tx.db.Select("lease_expires_at", "lease_granted_at", "lease_asked", "lease_echoed", "lease_warned", "lease_delete_at",
		"lease_hindrance", "lease_waking", "lease_lock", "lease_due_at").Updates(resource).Error
}

// releaseExpired closes the books on a resource that has gone, and wakes the expired ones that it has used.
func (tx *Tx) releaseExpired(gone *Resource) error {
	gone.Lease.DueAt = nil
	if err := tx.Meter(gone, nil); err != nil {
		return err
	}
	return tx.db.Model(&Resource{}).Where("lease_delete_at <= ? AND lease_due_at > ?", tx.Now, tx.Now).
		Where("id IN (SELECT target_id FROM links WHERE resource_id = ?)", gone.ID).Update("lease_due_at", tx.Now).Error
}

// Leaseholder returns the resource whose lease counts for this one: itself, or its topmost parent.
func (r Reader) Leaseholder(resource *Resource) (*Resource, error) {
	holders, err := r.Leaseholders(resource)
	return holders[resource.ID], err
}

// Leaseholders is Leaseholder for several resources, by their IDs.
func (r Reader) Leaseholders(resources ...*Resource) (map[string]*Resource, error) {
	holders := make(map[string]*Resource, len(resources))
	for _, resource := range resources {
		holders[resource.ID] = resource
	}
	for {
		var parentIDs []string
		below := map[string][]string{}
		for id, holder := range holders {
			if holder.ParentID == "" {
				continue
			}
			if below[holder.ParentID] == nil {
				parentIDs = append(parentIDs, holder.ParentID)
			}
			below[holder.ParentID] = append(below[holder.ParentID], id)
		}
		parents, err := r.ResourcesByID(parentIDs)
		if err != nil || len(parents) == 0 {
			return holders, err
		}
		for _, parent := range parents {
			for _, id := range below[parent.ID] {
				holders[id] = parent
			}
		}
	}
}

// DueLeases returns, with only their IDs and teams, some of the resources whose leases need a look.
func (r Reader) DueLeases(now time.Time) ([]*Resource, error) {
	return all[*Resource](r.leasesInTurn().Select("id", "team_id").Where("lease_due_at <= ?", now).Limit(dueBatch))
}

// nextLease returns when the next lease needs a look, or nil if none will.
func nextLease(r Reader) (*time.Time, error) {
	next, err := all[*Resource](r.leasesInTurn().Select("lease_due_at").Limit(1))
	if len(next) == 0 {
		return nil, err
	}
	return next[0].Lease.DueAt, err
}

func (r Reader) leasesInTurn() *gorm.DB {
	return r.db.Where("lease_due_at IS NOT NULL").Order("lease_due_at")
}

// EndingLeases returns the first of a team's resources that have expired, or have been warned that they will.
func (r Reader) EndingLeases(teamID string, limit int) ([]*Resource, error) {
	return all[*Resource](r.resourcesOf(teamID).Where("lease_warned AND state <> ?", ResourceDeleting).Order("lease_expires_at, name").Limit(limit))
}
