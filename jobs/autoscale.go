package jobs

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// autoscale samples the load of one project's autoscaled pools, and returns the pause until the
// next round: 0 once none of them has an endpoint.
func (e *Engine) autoscale(ctx context.Context, key models.ChoreKey) (pause time.Duration, err error) {
	pools, err := e.store.Read(ctx).BalancedPools(key)
	if err != nil {
		return 0, err
	}
	for _, pool := range pools {
		if pool.Autoscale() == nil {
			continue
		}
		balancers, err := e.store.Read(ctx).BalancersOf(pool.ID)
		if err != nil {
			return 0, err
		}
		if pause = models.SampleInterval; len(balancers) == 0 {
			continue
		}
		sample := e.readLoad(ctx, key, balancers)
		if err := ctx.Err(); err != nil { // a shutdown says nothing about the statistics
			return 0, err
		}
		sample.ResourceID = pool.ID
		if err := e.change(ctx, pool.TeamID, func(p *pass) error { return p.rescale(sample) }); err != nil {
			return 0, err
		}
	}
	return pause, nil
}

// readLoad adds up all the balancers or none, since a part of the load would look like a fall in it.
func (e *Engine) readLoad(ctx context.Context, key models.ChoreKey, balancers []*models.Object) (sample models.Sample) {
	region, err := e.region(ctx, key.Cloud, key.Region, key.HomeID)
	for _, o := range balancers {
		active, known := 0, false
		if err == nil {
			active, known, err = region.Connections(ctx, o.CloudID)
		}
		if err != nil {
			return models.Sample{Problem: sentence("cannot read the statistics of %s: %v", o.Title(), openstack.Classify(err))}
		} else if !known {
			return models.Sample{Problem: sentence("Octavia has counted no connection to %s yet", o.Title())}
		}
		sample.Connections += active
	}
	return sample
}

// rescale stores a sample, and gives its pool the size that the samples call for.
func (p *pass) rescale(sample models.Sample) error {
	pool, err := p.resource(sample.ResourceID)
	if err != nil || pool.Autoscale() == nil {
		return err
	}
	if holder, err := p.tx.Leaseholder(pool); err != nil || holder.Lease.Expired() {
		return err // it comes back at the size that it had
	}
	s, _ := pool.Spec.(*spec.Pool)
	children, err := intake.ChildrenOf(p.tx.Reader, pool.ID)
	if err != nil {
		return err
	}
	earlier, err := p.tx.Samples(pool.ID, kinds.ScaleDownWindow+models.SampleGap)
	if err != nil {
		return err
	}
	size := s.Size(pool.Scale)
	if sample.TakenAt, sample.Replicas, sample.Ready = p.tx.Now, size, kinds.CountReady(children); sample.Problem == "" {
		sample.Recommended = kinds.Recommend(s.Autoscale, size, sample.Connections)
	}
	if pool.ReadyAt != nil && !kinds.Rolling(pool, children) {
		sample.Replicas = s.Size(kinds.Rescale(size, append(earlier, sample)))
	}
	p.tellOfStatistics(pool, earlier, sample)
	if err := p.tx.AddSample(sample); err != nil || sample.Replicas == size {
		return err
	}
	p.tx.Emit(models.Event{Type: "pool.scaled", TeamID: pool.TeamID, Resource: pool.Name, Message: decision(pool, size, sample)})
	// One at rest is due a request to scale it. A request that is at work takes the new size up.
	pool.Scale, pool.DueAt = sample.Replicas, &p.tx.Now
	p.visit(pool.ID)
	return p.tx.SaveResource(pool)
}

func decision(pool *models.Resource, size int, s models.Sample) string {
	text := fmt.Sprintf("Scaling %s from %d to %d: it has %d active connections, which is %d for each server, against a target of %d",
		pool.Name, size, s.Replicas, s.Connections, (s.Connections+size/2)/size, pool.Autoscale().ConnectionsPerServer)
	if s.Replicas < size {
		text += fmt.Sprintf(", and has needed no more than %d for %.0f minutes", s.Replicas, kinds.ScaleDownWindow.Minutes())
	}
	return text
}

// tellOfStatistics tells when they go missing and when they come, and not of each reading.
func (p *pass) tellOfStatistics(pool *models.Resource, earlier []models.Sample, s models.Sample) {
	if missing := len(earlier) > 0 && earlier[len(earlier)-1].Problem != ""; missing == (s.Problem != "") {
		return
	}
	event := models.Event{Type: "pool.statistics_read", TeamID: pool.TeamID, Resource: pool.Name}
	if s.Problem != "" {
		event.Type, event.Message = "pool.statistics_missing", pool.Name+" keeps its size while statistics are missing. "+s.Problem
	}
	event.Message = cmp.Or(event.Message, fmt.Sprintf("%s follows its load, of %d active connections", pool.Name, s.Connections))
	p.tx.Emit(event)
}
