package models

import (
	"encoding/json"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// A result holds a console log or a link to a console, and is not kept for longer than this.
const resultLife = 24 * time.Hour

// Deed is the work of a request that does something to a server once. It has no objects and no
// steps, and its one change is there only to name the resource.
type Deed struct {
	infra.Deed
	ResourceID string `json:"resource_id"`
	Cloud      string `json:"cloud"`
	Region     string `json:"region"`
	// SentAt is committed before a call that disturbs the server, and Accepted once Nova is known to have it.
	SentAt   *time.Time `json:"sent_at,omitempty"`
	Accepted bool       `json:"accepted,omitempty"`
	// DoubtedAt is when Nova's log was first found not to have it.
	DoubtedAt      *time.Time `json:"doubted_at,omitempty"`
	CloudRequestID string     `json:"cloud_request_id,omitempty"`
	// After is the CloudRequestID of the deed before it, whose entry in the log is not this one's.
	After    string `json:"after,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	// Caller is the job that has been queued to call the cloud. Any other only looks whether one should be.
	Caller  int64 `json:"caller,omitempty"`
	Waiting Wait  `json:"waiting"`
}

// InDoubt reports whether it was sent and nothing is known of the outcome.
func (d *Deed) InDoubt() bool { return d.SentAt != nil && !d.Accepted }

type result struct {
	RequestID string `gorm:"primaryKey"`
	Value     string `gorm:"serializer:secret"`
	CreatedAt time.Time
}

// AddResult stores what a request returns, and forgets the results whose time is up.
func (tx *Tx) AddResult(requestID string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := tx.db.Where("created_at < ? OR request_id = ?", tx.Now.Add(-resultLife), requestID).Delete(&result{}).Error; err != nil {
		return err
	}
	return tx.db.Create(&result{requestID, string(encoded), tx.Now}).Error
}

// Result returns, as JSON, what a request has returned. It is nil if there is nothing, or no longer,
// or if the actor is only a viewer.
func (r Reader) Result(actor Actor, request *Request) (json.RawMessage, error) {
	if request.Deed == nil || request.State != RequestSucceeded || !actor.Can(request.TeamID, Member) {
		return nil, nil
	}
	found, err := all[result](r.db.Where("request_id = ? AND created_at >= ?", request.ID, r.Time().Add(-resultLife)))
	if len(found) == 0 {
		return nil, err
	}
	return json.RawMessage(found[0].Value), nil
}

// ServerOf returns a resource, deleted or not, and its server in the cloud, which is nil if it has none.
func (r Reader) ServerOf(resourceID string) (*Resource, *Object, error) {
	resource, err := one[Resource](r.db.Where("id = ?", resourceID), Errorf(CodeNotFound, "There is no such resource."))
	if err != nil {
		return nil, nil, err
	}
	servers, err := all[*Object](r.db.Where("resource_id = ? AND type = ? AND wanted AND state IN ?",
		resourceID, new(infra.Server).Type(), []ObjectState{ObjectReady, ObjectUpdating}))
	if len(servers) == 0 || servers[0].Damage == DamageLost {
		return resource, nil, err
	}
	return resource, servers[0], nil
}

// DeedBefore returns the ID of an unfinished deed that the request's is to wait for, or "". It notes
// in the request's what the last one before it is called in Nova's log.
func (r Reader) DeedBefore(request *Request) (string, error) {
	if !request.Deed.Disturbs() || request.Deed.SentAt != nil {
		return "", nil
	}
	const enough = 20
	earlier, err := all[*Request](r.db.Where("id < ? AND action IN ?", request.ID, []string{infra.Reboot, infra.Rescue, infra.Unrescue}).
		Where("id IN (SELECT request_id FROM changes WHERE resource_id = ?)", request.Deed.ResourceID).Order("id DESC").Limit(enough))
	for i, other := range earlier {
		// A hard reboot is the way out of a soft one that hangs.
		if overtakes := request.Deed.Hard && other.Deed.Accepted && other.Deed.Name == infra.Reboot; !other.Ended() && !overtakes {
			return other.ID, nil
		}
		if i == 0 {
			request.Deed.After = other.Deed.CloudRequestID
		}
	}
	return "", err
}
