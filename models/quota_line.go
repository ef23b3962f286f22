package models

import (
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// TaskAdmit goes down the line of requests that wait for quota. It runs only while there are any.
const TaskAdmit Task = "admit"

// Those behind this many are looked at once the line has moved.
const longestLine = 5000

// QuotaKey names one quota of one project.
type QuotaKey struct {
	Cloud  string `json:"cloud"`
	Region string `json:"region"`
	// TeamID and Identity are empty for the portal's own project.
	TeamID   string `json:"team_id,omitempty"`
	Identity string `json:"identity,omitempty"`
	// Quota is the name of an infra.Quota.
	Quota string `json:"quota"`
}

// Demand is what a request asks of one quota.
type Demand struct {
	QuotaKey
	// Needs is what it must have. Reserves is that, and what it holds only for a while or can do without.
	Needs    int `json:"needs"`
	Reserves int `json:"reserves"`
	// Limit is set if the request itself sets the quota.
	Limit *int `json:"limit,omitempty"`
}

// Ticket is a request's place in the line for quota.
type Ticket struct {
	// The line is in the order of Turn, and then of Seq.
	Seq               int64 `gorm:"primaryKey;autoIncrement"`
	RequestID, TeamID string
	Turn              int64
	Since             time.Time
	Demands           []Demand `gorm:"serializer:json"`
	// Claims are the demands that those behind it must leave room for, until KeepsUntil.
	Claims     []Demand `gorm:"serializer:json"`
	KeepsUntil time.Time
	// Shortfall is how near it has come to fitting.
	Shortfall float64
	// Cloud, Region and Service are where it is short, and Detail says of what.
	Cloud, Region string
	Service       infra.Service
	Detail        string
}

// LockQuota makes those who hand out the portal's quota, in any team, take turns until they commit.
func (tx *Tx) LockQuota() error { return tx.lock(shareLock) }

// Line returns the tickets in their order.
func (r Reader) Line() ([]*Ticket, error) {
	return all[*Ticket](r.db.Order("turn, seq").Limit(longestLine))
}

// TicketOf returns nil if the request is not in the line.
func (r Reader) TicketOf(requestID string) (*Ticket, error) {
	return maybe[Ticket](r.db.Where("request_id = ?", requestID))
}

// ClaimedAhead sums the claims of those ahead of a ticket, or of all the line for nil.
func (r Reader) ClaimedAhead(of *Ticket) (map[QuotaKey]int, error) {
	type alike struct {
		Claims []Demand `gorm:"serializer:json"`
		Count  int
	}
	query := r.db.Table("tickets").Select("claims, count(*) AS count").Where("keeps_until > ?", r.Time()).Group("claims")
	if of != nil {
		query = query.Where("(turn, seq) < (?, ?)", of.Turn, of.Seq)
	}
	groups, err := all[alike](query)
	claimed := map[QuotaKey]int{}
	for _, group := range groups {
		for _, claim := range group.Claims {
			claimed[claim.QuotaKey] += claim.Needs * group.Count
		}
	}
	return claimed, err
}

// SaveTicket stores a ticket, under LockQuota. A new one gets the turn after both the present one and
// its team's last, so that teams take turns however many requests one of them has sent.
func (tx *Tx) SaveTicket(ticket *Ticket) error {
	if ticket.Seq != 0 {
		return tx.db.Select("*").Omit("seq").Updates(ticket).Error
	}
	var turns struct{ Present, Own int64 }
	if err := tx.db.Raw(`SELECT
		coalesce((SELECT min(turn) FROM tickets WHERE keeps_until > ?), (SELECT max(turn) FROM tickets), 0) AS present,
		coalesce((SELECT max(turn) FROM tickets WHERE team_id = ?), 0) AS own`, tx.Now, ticket.TeamID).Scan(&turns).Error; err != nil {
		return err
	}
	ticket.Turn = max(turns.Present, turns.Own) + 1
	tx.WantChore(ChoreKey{Task: TaskAdmit}, tx.Now)
	return tx.db.Create(ticket).Error
}

// LeaveLine drops a request's ticket, if it has one, and lets the others move up.
func (tx *Tx) LeaveLine(requestID string) error {
	if err := tx.LockQuota(); err != nil {
		return err
	}
	if err := tx.db.Where("request_id = ?", requestID).Delete(&Ticket{}).Error; err != nil {
		return err
	}
	return tx.WantLineMoved()
}

// WantLineMoved has the line looked at now, if there is one.
func (tx *Tx) WantLineMoved() error {
	first, err := all[int64](tx.db.Table("tickets").Select("seq").Limit(1))
	if len(first) > 0 {
		tx.WantChore(ChoreKey{Task: TaskAdmit}, tx.Now)
	}
	return err
}
