package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// call is one step of one object: what was meant, and then what came of it.
type call struct {
	action action
	// before is the row as it was before the intent, for a refusal to go back to.
	before models.Object
	brief  openstack.Object
	begun  time.Time
	// generation is its resource's, when it began.
	generation int
	requestID  string

	// seen is the object, or nil if a search found nothing.
	seen *infra.Seen
	err  error
}

// workObject commits the intent of an object's next call, makes the call, and records its outcome.
// A crash at any point leaves a row that says what may have happened.
func (e *Engine) workObject(ctx context.Context, jobID int64, job queue.ObjectJob) error {
	o, err := e.store.Read(ctx).Object(job.ObjectID)
	if err != nil || !o.HeldBy(jobID) {
		return err
	}
	region, signInErr := e.region(ctx, o.Cloud, o.Region, o.HomeID)

	var c *call
	if err := e.change(ctx, job.TeamID, func(p *pass) (err error) {
		c, err = p.begin(jobID, o, region, signInErr)
		return err
	}); err != nil || c == nil {
		return err
	}
	if c.err == nil {
		calling, done := e.store.Observer().Working(ctx, c.requestID, c.action.verb()+" "+string(o.Type), string(o.Ref))
		e.send(calling, region, c)
		done(c.err)
	} else if c.moot() {
		c.err = nil
	}
	return e.change(ctx, job.TeamID, func(p *pass) error {
		o, err := p.tx.Object(job.ObjectID)
		if err != nil || !o.HeldBy(jobID) {
			return err
		}
		if err := errors.Join(p.refuseIfTaken(c, o), p.skipVLANs(c, o)); err != nil {
			return err
		}
		return p.conclude(c, o)
	})
}

// conclude records what came of a call.
func (p *pass) conclude(c *call, o *models.Object) error {
	resource, err := p.resource(o.ResourceID)
	if err != nil {
		return err
	}
	spared := false
	p.visit(resource.ID)
	if err := p.edit(o, resource, func() error {
		o.JobID = nil
		c.conclude(o, p.tx.Now, p.options.ResendAfter)
		// The cloud has refused a delete that a later apply no longer asks for.
		appliedSince := resource.Generation != c.generation && !resource.Doomed && resource.State.Busy()
		if spared = c.action == remove && appliedSince && o.MayExist() && !leaving(o); spared {
			o.Failure, o.Waiting = nil, models.Wait{}
			proceed(o)
		}
		return nil
	}); err != nil || !spared {
		return err
	}
	changed, err := p.intake.Reprieve(p.tx, resource, o.ID)
	for _, id := range changed {
		p.visit(id)
	}
	return err
}

// begin decides afresh, as a request may have come since the job was queued. It returns nil if
// there is no call to make.
func (p *pass) begin(jobID int64, stale *models.Object, region *openstack.Region, signInErr error) (*call, error) {
	s, err := loadScene(p.tx.Reader, stale.ResourceID)
	if err != nil {
		return nil, err
	}
	o := s.objects[stale.ID]
	if o == nil || !o.HeldBy(jobID) {
		return nil, nil //nolint:nilnil // another job has taken over
	}
	m := decide(o, s.situation(o, p.tx.Now))
	if !m.action.isCall() {
		return nil, p.revise(o, func() { o.JobID = nil })
	}
	c := &call{action: m.action, before: *o, begun: p.tx.Now, generation: s.resource.Generation, requestID: s.resource.LastRequestID, err: signInErr}
	if c.err == nil {
		c.err = s.checkProject(o, region)
	}
	if c.err != nil {
		return c, nil //nolint:nilerr // it is the call's outcome, and not this transaction's
	}
	clouds, err := p.tx.Clouds()
	if err != nil {
		return nil, err
	}
	placed := *o
	if c.action == create {
		// Again, as a request may have had it look afresh since its job was queued.
		s.place(&placed)
		if c.err = misplaced(&placed); c.err != nil {
			return c, nil //nolint:nilerr // as above
		}
	}
	if c.brief = s.brief(&placed); clouds.Named(o.Cloud) != nil {
		c.brief.Inventory = clouds.Named(o.Cloud).Inventory(region.Name)
	}
	c.brief.Doomed = s.resource.Doomed
	c.brief.Purge = m.action == remove && s.resource.Doomed && spec.Purges(s.resource.Spec)
	if err := p.claimVLAN(c, o, region.Name); err != nil || c.err != nil {
		return c, err
	}
	return c, p.edit(o, s.resource, func() error {
		o.Zone, o.PlacedBy = placed.Zone, placed.PlacedBy
		intend(o, m.action, region, p.tx.Now)
		return nil
	})
}

// intend makes the row say that the call may have been sent.
func intend(o *models.Object, a action, region *openstack.Region, now time.Time) {
	switch a {
	case create:
		o.State, o.Region, o.ProjectID = models.ObjectCreating, region.Name, region.ProjectID
		// Should this job die, the next one searches before it does anything else.
		o.LookAt, o.DoubtedAt, o.Restored = &now, nil, false
		// While an earlier create may still land, a search cannot tell which params it finds.
		if o.Applied = ""; o.TwinsUntil == nil {
			o.Applied = spec.Hash(o.Params)
		}
	case adopt:
		o.Region, o.ProjectID = region.Name, region.ProjectID
	case update:
		o.State, o.Applied = models.ObjectUpdating, ""
	case remove:
		if o.State != models.ObjectDiscarding {
			o.State = models.ObjectDeleting
		}
	default:
		return
	}
	o.SentAt, o.WatchedBy = &now, ""
}

func (e *Engine) send(ctx context.Context, region *openstack.Region, c *call) {
	var seen infra.Seen
	switch c.action {
	case adopt:
		seen, c.err = region.Adopt(ctx, c.brief)
	case create:
		seen, c.err = region.Create(ctx, c.brief)
	case update:
		seen, c.err = region.Update(ctx, c.brief)
	case remove:
		seen, c.err = region.Delete(ctx, c.brief)
	default:
		e.search(ctx, region, c)
		return
	}
	c.seen = &seen
}

// verb names what send does.
func (a action) verb() string {
	return cmp.Or(map[action]string{adopt: "adopt", create: "create", update: "update", remove: "delete"}[a], "find")
}

// refuseIfTaken keeps two rows from standing for one object. One that is only used may have many.
func (p *pass) refuseIfTaken(c *call, o *models.Object) error {
	if adopted := c.action == adopt && c.err == nil; !adopted {
		return nil
	}
	taken, err := p.tx.Recorded(o.Type, c.seen.ID)
	if taken && !c.seen.Shared {
		c.err = &openstack.Error{Class: openstack.Refused, Message: c.seen.ID + " already belongs to another of Slipway's resources"}
	}
	return err
}

// revise edits an object from outside advance, and has its resource advanced.
func (p *pass) revise(o *models.Object, change func()) error {
	resource, err := p.resource(o.ResourceID)
	if err != nil {
		return err
	}
	p.visit(o.ResourceID)
	return p.edit(o, resource, func() error {
		change()
		return nil
	})
}
