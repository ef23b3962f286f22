package models

import (
	"context"
	"slices"
	"time"
)

// Event is one committed fact. Sequence numbers rise in the order of commit, so a reader that has
// seen one has missed none before it.
type Event struct {
	Seq  int64 `gorm:"primaryKey;autoIncrement"`
	Time time.Time
	// Type is a subject and what happened to it, such as "request.accepted".
	Type string
	// TeamID is empty for what concerns the whole portal.
	TeamID    string
	Actor     string
	RequestID string
	// Resource is a name.
	Resource string
	State    string
	Message  string
	// NewsFor is set on the event that ends a request, to the name of who is to be told.
	NewsFor string
	// Address is the IP address that the actor acted from. It is for admins' eyes only.
	Address string `json:"-"`
}

// Event types that code branches on.
const (
	// EventObjectChanged is the fine grain of progress, which activity lists leave out.
	EventObjectChanged = "object.changed"
	// EventCloudChanged has no team, and anyone signed in may see it.
	EventCloudChanged = "cloud.changed"
)

// rareStates are those of the index events_by_state, in its order.
var rareStates = []string{"failed", "degraded", "cancelled", "deleted"}

// EventFilter selects events. Its zero value selects none.
type EventFilter struct {
	// TeamIDs keeps the events of these teams, and no others unless AllTeams is set.
	TeamIDs   []string
	AllTeams  bool
	RequestID string
	Resource  string
	State     string
	// About needs TeamIDs.
	About About
	// OrNewsFor adds the events that are news for this name, in any team.
	OrNewsFor string
	// Coarse leaves out EventObjectChanged.
	Coarse bool
	// After and Before are exclusive bounds on the sequence number; 0 is none.
	After, Before int64
	// Newest takes events from the end, newest first.
	Newest bool
	Limit  int
}

// Emit records an event, which others see once the transaction has committed. It must hold no secret.
func (tx *Tx) Emit(event Event) {
	event.Time = tx.Now
	if event.Actor == "" {
		event.Actor = System.Name
	}
	// Approving a request plans it again in its asker's name, and they are not where the admin is.
	sender, known := ActorFrom(tx.db.Statement.Context)
	if forAnother := known && sender.Name != event.Actor && event.RequestID != ""; event.Actor != System.Name && !forAnother {
		event.Address, _ = tx.db.Statement.Context.Value(addressKey{}).(string)
	}
	tx.events = append(tx.events, event)
}

type addressKey struct{}

// WithAddress returns a context whose transactions record this IP address on their actors' events.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// Events returns up to filter.Limit events, and whether there are more. The caller authorizes.
func (r Reader) Events(filter EventFilter) (events []Event, more bool, err error) {
	query := r.db.Where(&Event{RequestID: filter.RequestID, Resource: filter.Resource, State: filter.State})
	if filter.OrNewsFor != "" {
		query = query.Where("(team_id IN ? OR news_for = ? AND news_for <> '')", filter.TeamIDs, filter.OrNewsFor)
	} else if !filter.AllTeams {
		query = query.Where("team_id IN ?", filter.TeamIDs)
	}
	query, search, err := filter.About.events(r, query, filter.TeamIDs)
	if err != nil {
		return nil, false, err
	}
	switch {
	case filter.RequestID != "":
		query = r.via(query, "events", "events_by_request")
	case filter.Resource != "" && filter.AllTeams:
		query = r.via(query, "events", "events_by_resource").Where("team_id IN (SELECT id FROM teams UNION SELECT '')")
	case filter.Resource != "":
		query = r.via(query, "events", "events_by_resource")
	case slices.Contains(rareStates, filter.State):
		query = query.Where("state IN " + literals(rareStates))
	}
	if filter.Coarse {
		query = query.Where("type <> ?", EventObjectChanged)
	}
	limit := pageSize(filter.Limit)
	events, err = search.read(query, span{filter.After, filter.Before}, filter.Newest, limit+1)
	return slices.Clip(events[:min(limit, len(events))]), len(events) > limit, err
}

// LastSeq is the sequence number of the newest event.
func (r Reader) LastSeq() (seq int64, err error) {
	err = r.db.Raw("SELECT coalesce(max(seq), 0) FROM events").Scan(&seq).Error
	return seq, err
}
