package models

import (
	"time"

	"gorm.io/gorm"
)

// A status address works until this long after its request has ended.
const statusLife = 24 * time.Hour

// RequestFilter selects requests. Empty fields select all, of all teams.
type RequestFilter struct {
	TeamID     string
	ResourceID string
	State      RequestState
	Unfinished bool
	// Awaiting keeps those that wait to be admitted.
	Awaiting bool
	// Actions keeps those that have one of them, and Except leaves those out.
	Actions, Except []Action
	// About needs a TeamID.
	About About
	Paging
}

var errNoSuchRequest = Errorf(CodeNotFound, "There is no such request.")

// Request returns a request if the actor has at least this role in its team.
func (r Reader) Request(actor Actor, id string, role Role) (*Request, error) {
	request, err := one[Request](r.db.Where("id = ?", id), errNoSuchRequest)
	if err != nil {
		return nil, err
	}
	if err := actor.must(request.TeamID, role, errNoSuchRequest); err != nil {
		return nil, err
	}
	return request, r.describe([]*Request{request})
}

// BareRequest returns a request with its changes, and nothing else of what is worked out.
func (r Reader) BareRequest(id string) (*Request, error) {
	request, err := one[Request](r.db.Where("id = ?", id), errNoSuchRequest)
	if err != nil {
		return nil, err
	}
	request.Changes, err = all[*Change](r.changes().Where("request_id = ?", id))
	return request, err
}

// RequestByStatusKey returns the request that a status address stands for, until that expires.
func (r Reader) RequestByStatusKey(key string) (*Request, error) {
	request, err := one[Request](
		r.db.Where("status_key = ? AND (finished_at IS NULL OR finished_at > ?)", key, r.store.Now().Add(-statusLife)),
		Errorf(CodeNotFound, "This status address is wrong, or has expired: it works until a day after its request ends."))
	if err != nil {
		return nil, err
	}
	return request, r.describe([]*Request{request})
}

// Requests lists requests, newest first. The caller authorizes.
func (r Reader) Requests(filter RequestFilter) (Page[*Request], error) {
	query := r.db.Where(&Request{TeamID: filter.TeamID, State: filter.State})
	if filter.ResourceID != "" {
		query = query.Where("id IN (SELECT request_id FROM changes WHERE resource_id = ?)", filter.ResourceID)
	}
	if len(filter.Actions) > 0 {
		query = query.Where("action IN ?", filter.Actions)
	}
	if len(filter.Except) > 0 {
		query = query.Where("action NOT IN ?", filter.Except)
	}
	if filter.Awaiting {
		query = query.Where("held <> '' AND finished_at IS NULL")
	}
	// A state brings the condition of its partial index.
	switch {
	case filter.Unfinished || filter.State == RequestQueued || filter.State == RequestRunning:
		query = query.Where("finished_at IS NULL")
	case filter.State != "" && filter.State != RequestSucceeded:
		query = query.Where("finished_at IS NOT NULL AND state <> 'succeeded'")
	}
	query, err := filter.About.requests(r, query, filter.TeamID)
	if err != nil {
		return Page[*Request]{}, err
	}
	page, err := paged(query, filter.Paging, "id", true, func(r *Request) string { return r.ID })
	if err != nil {
		return page, err
	}
	return page, r.describe(page.Items)
}

// ChangesWithSpecs returns a request's changes whole.
func (r Reader) ChangesWithSpecs(requestID string) ([]*Change, error) {
	return all[*Change](r.db.Where("request_id = ?", requestID).Order("position"))
}

// NamedSince returns the IDs of those of a request's resources that a later request has named, other than to look after them.
func (r Reader) NamedSince(requestID string) (ids []string, err error) {
	err = r.db.Raw(`
		SELECT DISTINCT later.resource_id FROM changes mine
		JOIN requests own ON own.id = mine.request_id
		JOIN changes later ON later.resource_id = mine.resource_id
		JOIN requests ON requests.id = later.request_id AND requests.held = ''
			AND coalesce(nullif(requests.admitted_as, ''), requests.id) > coalesce(nullif(own.admitted_as, ''), own.id)
		WHERE mine.request_id = ? AND mine.resource_id <> '' AND NOT later.along AND requests.deed IS NULL AND requests.action NOT IN ?`,
		requestID, append([]Action{ActionRepair}, tending...)).Scan(&ids).Error
	return ids, err
}

// ResourcesIfAllRest returns the IDs of the resources that a request has changed, or none while it waits for one.
func (r Reader) ResourcesIfAllRest(requestID string) (ids []string, err error) {
	err = r.db.Raw(`SELECT resource_id FROM changes WHERE request_id = ?
		AND NOT EXISTS (SELECT 1 FROM changes WHERE request_id = ? AND NOT ended)`, requestID, requestID).Scan(&ids).Error
	return ids, err
}

func (r Reader) changes() *gorm.DB { return r.db.Omit("proposed", "previous").Order("position") }

// ActionOf returns what a request does.
func (r Reader) ActionOf(requestID string) (action Action, err error) {
	err = r.db.Model(&Request{}).Select("action").Where("id = ?", requestID).Scan(&action).Error
	return action, err
}

// RequestsByID returns requests of any team. The caller authorizes.
func (r Reader) RequestsByID(ids []string) ([]*Request, error) {
	requests, err := among[*Request](r.db.Order("id"), "id IN ?", ids)
	if err != nil {
		return nil, err
	}
	return requests, r.describe(requests)
}
