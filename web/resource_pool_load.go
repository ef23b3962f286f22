package web

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (p *poolView) loadSamples(db models.Reader, poolID string) error {
	balancers, err := db.BalancersOf(poolID)
	if err != nil {
		return err
	}
	p.balanced = len(balancers) > 0
	p.samples, err = db.Samples(poolID, models.SampleLife)
	return err
}

func (v resourceView) targeted() bool {
	return slices.ContainsFunc(v.usedBy, func(r *models.Resource) bool { return r.Kind == spec.KindEndpoint })
}

// reading returns the last sample, if it is recent enough to stand for now.
func (p *poolView) reading(now time.Time) (last models.Sample, fresh bool) {
	if len(p.samples) > 0 {
		last = p.samples[len(p.samples)-1]
	}
	return last, now.Sub(last.TakenAt) <= models.SampleGap
}

// outlook says what autoscaling makes of a reading.
func (p *poolView) outlook(s models.Sample) string {
	a := p.Autoscale
	switch wanted := kinds.Recommend(a, p.size, s.Connections); {
	case wanted != p.size && p.rolling:
		return fmt.Sprintf("That calls for %s, but the pool keeps its size until all its servers have the current spec.", counted(wanted, "server"))
	case wanted > p.size:
		return fmt.Sprintf("That calls for %s, and the pool is growing.", counted(wanted, "server"))
	case wanted < p.size:
		return fmt.Sprintf("That calls for %s. The pool shrinks once the load has been low for %.0f minutes.", counted(wanted, "server"), kinds.ScaleDownWindow.Minutes())
	case p.size == a.Max && s.Connections > a.Max*a.ConnectionsPerServer:
		return fmt.Sprintf("That is over the target of %d for each server, and the pool is at its largest.", a.ConnectionsPerServer)
	default:
		return fmt.Sprintf("That calls for %s, at a target of %d for each.", counted(wanted, "server"), a.ConnectionsPerServer)
	}
}
