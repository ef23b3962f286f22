package models

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Stall is a request that is held up.
type Stall struct {
	RequestID string
	// Since is when it last finished a step, or else when it was accepted.
	Since time.Time
	// Stuck is set once that is Monitor.StuckAfter ago.
	Stuck bool
	// Behind is set if the object that holds it up is another request's.
	Behind   bool
	objectID string

	// Request and Object are set by DescribeStalls. A request that waits for a worker has no object.
	Request *Request
	Object  *Object
}

// NextTry is when the cloud is next called for its object. It is nil if no call is being held back.
func (s *Stall) NextTry() *time.Time {
	if o := s.Object; o != nil && o.JobID == nil && o.Waiting.Troubled() && o.Waiting.Reason != ReasonPaused {
		return o.DueAt
	}
	return nil
}

// Trouble is all that holds requests up.
type Trouble struct {
	// Causes has first those with a request that is stuck, and among equals the oldest.
	Causes []*Cause
	// Unfinished counts all requests under way, Stuck those that are stuck, and Early those that are
	// in trouble and not stuck yet. A rollback and the request that it undoes are one.
	Unfinished, Stuck, Early int
}

// Trouble finds the requests that are stuck or on their way to it, and groups them by cause. It
// makes the same few queries however many there are. The caller authorizes.
func (r Reader) Trouble(m Monitor) (*Trouble, error) {
	clouds, err := r.Clouds()
	if err != nil {
		return nil, err
	}
	requests, err := r.underWay()
	if err != nil {
		return nil, err
	}
	graph, err := r.waitGraph()
	if err != nil {
		return nil, err
	}
	now, trouble, causes := r.store.Now(), &Trouble{Unfinished: len(requests)}, map[CauseKey]*Cause{}
	for _, request := range requests {
		stall := &Stall{RequestID: request.ID, Since: *cmp.Or(request.SteppedAt, &request.CreatedAt)}
		if request.ResumedAt != nil && request.ResumedAt.After(stall.Since) {
			stall.Since = *request.ResumedAt
		}
		stall.Stuck = now.Sub(stall.Since) >= m.StuckAfter
		key := CauseKey{Reason: ReasonQueued}
		root, behind := graph.rootOf(request.ID)
		if root != nil {
			key, stall.objectID, stall.Behind = root.cause(m, clouds), root.id, behind
		}
		switch {
		case request.Held == ReasonQuota:
			if key = (CauseKey{Reason: ReasonQuota, Cloud: request.Cloud, Region: request.Region, Service: request.Service}); stall.Stuck {
				trouble.Stuck++
			} else {
				trouble.Early++
			}
		case root == nil && request.JobID == nil, request.Held == ReasonApproval: // neither a cloud nor the pool owes it anything
			continue
		case stall.Stuck:
			trouble.Stuck++
		case root != nil && root.worrying(now):
			trouble.Early++
		default:
			continue
		}
		if causes[key] == nil {
			causes[key] = &Cause{CauseKey: key}
			trouble.Causes = append(trouble.Causes, causes[key])
		}
		causes[key].add(stall)
	}
	for _, cause := range trouble.Causes {
		slices.SortFunc(cause.Stalls, (*Stall).compare)
	}
	slices.SortFunc(trouble.Causes, func(a, b *Cause) int { return a.Stalls[0].compare(b.Stalls[0]) })
	return trouble, nil
}

func (s *Stall) compare(other *Stall) int {
	return cmp.Or(s.Since.Compare(other.Since), cmp.Compare(s.RequestID, other.RequestID))
}

type requestUnderWay struct {
	ID        string
	CreatedAt time.Time
	ResumedAt *time.Time
	SteppedAt *time.Time
	JobID     *int64
	// Held is as in a Request, and the rest is its ticket's.
	Held          Reason
	Cloud, Region string
	Service       infra.Service
}

// underWay leaves out a request that is being undone: its rollback does the work.
func (r Reader) underWay() ([]requestUnderWay, error) {
	// A join, as SQLite's max() would turn the time into text.
	return all[requestUnderWay](r.db.Table("requests").
		Select("id, created_at, resumed_at, job_id, latest.finished_at AS stepped_at, held, cloud, region, service").
		Joins("LEFT JOIN tickets ON tickets.request_id = requests.id").
		Joins(`LEFT JOIN steps latest ON latest.request_id = requests.id AND latest.object_id = (
			SELECT object_id FROM steps WHERE request_id = requests.id AND finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT 1)`).
		Where("requests.finished_at IS NULL AND rollback_id = ''"))
}

// DescribeStalls reads the requests and objects of those stalls that are to be shown.
func (r Reader) DescribeStalls(stalls []*Stall) error {
	var requestIDs, objectIDs []string
	for _, stall := range stalls {
		requestIDs, objectIDs = append(requestIDs, stall.RequestID), append(objectIDs, stall.objectID)
	}
	requests, err := r.RequestsByID(requestIDs)
	if err != nil {
		return err
	}
	objects, err := r.ObjectsByID(objectIDs)
	requestsByID, objectsByID := map[string]*Request{}, map[string]*Object{}
	for _, request := range requests {
		requestsByID[request.ID] = request
	}
	for _, object := range objects {
		objectsByID[object.ID] = object
	}
	for _, stall := range stalls {
		stall.Request, stall.Object = requestsByID[stall.RequestID], objectsByID[stall.objectID]
	}
	return err
}
