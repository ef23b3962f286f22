package jobs

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
)

const pauseRecheck = time.Minute

// pass is one transaction's way through the object graph.
type pass struct {
	*Engine
	tx *models.Tx
	// resources are to be advanced. moved holds the objects whose neighbours are to be.
	resources, moved []string
	// halted holds the resources whose neighbours have been told that they will not go on.
	halted []string
}

// visit has a resource advanced before the transaction commits.
func (p *pass) visit(resourceID string) {
	if !slices.Contains(p.resources, resourceID) {
		p.resources = append(p.resources, resourceID)
	}
}

// finish advances resources until nothing more moves. So whatever an outcome frees is woken in the
// transaction that records it, and no wake-up can be lost.
func (p *pass) finish(ctx context.Context) error {
	for {
		if err := p.visitNeighbours(); err != nil || len(p.resources) == 0 {
			return err
		}
		next := p.resources[0]
		p.resources = p.resources[1:]
		if err := p.advance(ctx, next); err != nil {
			return err
		}
	}
}

func (p *pass) visitNeighbours() error {
	if len(p.moved) == 0 {
		return nil
	}
	neighbours, err := p.tx.AwaitingNeighbours(p.moved)
	for _, id := range neighbours {
		p.visit(id)
	}
	p.moved = nil
	return err
}

// advance decides on each idle object of a resource, and then on the resource itself.
func (p *pass) advance(ctx context.Context, resourceID string) error {
	s, err := loadScene(p.tx.Reader, resourceID)
	if err == nil {
		s, err = p.dropSpent(s)
	}
	if err != nil {
		return err
	}
	was := *s.resource
	for again := true; again; {
		if err := p.failIfBroken(s); err != nil {
			return err
		}
		again = false
		for _, o := range s.own {
			if o.JobID != nil {
				continue // its job will advance the resource
			}
			m := decide(o, s.situation(o, p.tx.Now))
			if err := p.edit(o, s.resource, func() error { return p.play(ctx, o, m, s) }); err != nil {
				return err
			}
			again = again || m.action == vanish || m.action == giveUp
		}
	}
	if err := p.letGo(s); err != nil {
		return err
	}
	if err := p.judge(s); err != nil {
		return err
	}
	if err := p.meter(s); err != nil {
		return err
	}
	// If this took a delete back, another resource's part is still waiting to go with it.
	if was.State == models.ResourceUpdating && s.resource.State.Built() {
		for _, o := range s.own {
			p.moved = append(p.moved, o.ID)
		}
	}
	if err := p.visitFamily(s.resource, &was); err != nil || reflect.DeepEqual(&was, s.resource) {
		return err
	}
	return p.tx.SaveResource(s.resource)
}

// play carries out a move, which for a call means giving the object a job.
func (p *pass) play(ctx context.Context, o *models.Object, m move, s *scene) error {
	now := p.tx.Now
	o.DueAt = nextDue(o, now)
	if m.action != search && m.action != hold {
		o.WatchedBy = ""
	}
	if o.Waiting.Reason == models.ReasonPaused && !s.paused {
		o.Waiting = models.Wait{}
	}
	switch m.action {
	case rest:
		if retrying := o.InDoubt() || o.RetryAt != nil && o.RetryAt.After(now); !retrying || !s.resource.State.Busy() {
			o.Waiting = models.Wait{}
		} else if o.Waiting.Reason == "" { // a new request has come upon an old setback
			o.Waiting.Set(models.ReasonBackoff, stillHeldBack(o), now)
		}
	case await:
		o.Waiting.Set(models.ReasonDependency, awaiting(o, m.other), now)
	case giveUp:
		fail(o, dependencyFailed(o, m.other))
	case hold:
		// Resuming wakes the requests. This wakes what belongs to none, such as a search for twins.
		o.DueAt = new(now.Add(pauseRecheck).Truncate(pauseRecheck))
		if !o.Settled() {
			o.Waiting.Set(models.ReasonPaused, cloudPaused(o.Cloud), now)
		}
	case vanish:
		o.Bury(now)
		o.DueAt = o.LookAt
	case watch:
		o.WatchedBy = openstack.WatcherOf(o.Type)
		working(o, m.action, now)
	case search, adopt, create, update, remove:
		if m.action == create {
			s.place(o) // its job signs in to that region
		}
		working(o, m.action, now)
		return p.queue.Object(ctx, p.tx, o, p.lane(o.Cloud, openstack.ServiceOf(o.Type)))
	}
	return nil
}

// letGo frees what settled objects no longer depend on, and tells the neighbours of a resource
// that has failed or been abandoned.
func (p *pass) letGo(s *scene) error {
	// Only once: one that awaits its own object, or another failed one's, would be visited for ever.
	halted := s.resource.State == models.ResourceFailed || s.resource.State == models.ResourceDeleted
	if halted = halted && !slices.Contains(p.halted, s.resource.ID); halted {
		p.halted = append(p.halted, s.resource.ID)
	}
	for _, o := range s.own {
		if halted {
			p.moved = append(p.moved, o.ID)
		}
		if o.Settled() && slices.ContainsFunc(s.from[o.ID], func(edge models.Edge) bool { return edge.Stale }) {
			p.moved = append(p.moved, o.ID)
			if err := p.visitNeighbours(); err != nil { // while the edges still lead to them
				return err
			}
			if err := p.tx.DropStaleEdges(o.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// resource reads one that is known to have a row.
func (p *pass) resource(id string) (*models.Resource, error) {
	found, err := p.tx.ResourcesByID([]string{id})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}
