package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// sweep holds all that one service has in one project against the rows, and returns the pause until
// the next sweep. It concludes nothing of what it could not read, and then looks for no orphans.
func (e *Engine) sweep(ctx context.Context, key models.ChoreKey) (time.Duration, error) {
	db, begun, types := e.store.Read(ctx), e.store.Now(), openstack.SweptBy(key.Service)
	clouds, err := db.Clouds()
	cloud := clouds.Named(key.Cloud)
	if err != nil || cloud == nil || !cloud.Offers(key.Region, key.Service) || len(types) == 0 {
		return 0, err
	}
	pause := e.options.SweepInterval
	if key.HomeID != "" {
		pause = 0 // the sweep of the portal's project calls for the next
	} else if err := e.store.Write(ctx, func(tx *models.Tx) error { return tx.WantHomeSweeps(key, types) }); err != nil {
		return 0, err
	}
	// The roll is taken first, so that nothing which is made meanwhile can look lost.
	roll, err := db.RestingObjects(key, types)
	if err != nil {
		return 0, err
	}
	giveUp := func(problem error) time.Duration {
		e.options.Log.Warn("cannot sweep", "cloud", key.Cloud, "region", key.Region, "service", key.Service, "error", problem)
		return pause
	}
	region, problem := e.region(ctx, key.Cloud, key.Region, key.HomeID)
	if problem != nil {
		return giveUp(problem), nil
	}
	observe, marked, problem := region.Sweep(ctx, key.Service, cloud.Inventory(key.Region))
	if problem != nil {
		return giveUp(problem), nil
	}
	atRest, logsLeft := map[string]string{}, logsPerSweep
	for part := range slices.Chunk(roll, rowsAtOnce) {
		objects, around, err := loadUnchanged(db, part)
		if err != nil {
			return 0, err
		}
		// A link is looked for by its params, which the cloud may never have been given.
		objects = slices.DeleteFunc(objects, func(o *models.Object) bool {
			return !o.Settled() && infra.Stateless(o.Params) || around.checkProject(o, region) != nil
		})
		briefs := make([]openstack.Object, len(objects))
		for i, o := range objects {
			briefs[i], atRest[o.ID] = around.brief(o), o.CloudID
		}
		seen, problem := observe(ctx, briefs)
		if problem != nil {
			return giveUp(problem), nil
		}
		if err := e.recordDrift(ctx, objects, seen); err != nil {
			return 0, err
		}
		if logsLeft, err = e.readActionLogs(ctx, region, objects, seen, logsLeft); err != nil {
			return 0, err
		}
	}
	sooner, err := e.tendOrphans(ctx, key, region, marked, atRest, begun)
	return cmp.Or(sooner, pause), err
}

// recordDrift stores what has changed, and then has mended what can be.
func (e *Engine) recordDrift(ctx context.Context, objects []*models.Object, seen []infra.Seen) error {
	news, mendable := map[string][]sighting{}, map[string][]string{}
	for i, o := range objects {
		after := *o
		if assessDrift(&after, seen[i]); after.Damage != o.Damage || after.Facts != o.Facts {
			news[o.TeamID] = append(news[o.TeamID], sighting{object: o, seen: seen[i]})
		}
		if after.Mendable() && !slices.Contains(mendable[o.TeamID], o.ResourceID) {
			mendable[o.TeamID] = append(mendable[o.TeamID], o.ResourceID)
		}
	}
	for teamID, sightings := range news {
		if err := e.report(ctx, teamID, sightings, (*pass).noteDrift); err != nil {
			return err
		}
	}
	for teamID, ids := range mendable {
		for _, id := range ids {
			if err := e.change(ctx, teamID, func(p *pass) error {
				resource, err := p.resource(id)
				if err != nil || resource.State != models.ResourceDegraded {
					return err
				}
				return e.intake.Mend(ctx, p.tx, resource)
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// assessDrift records what a sweep saw of an object at rest. One that is busy is left for the next sweep.
func assessDrift(o *models.Object, seen infra.Seen) {
	switch {
	case seen.Phase == infra.Gone:
		o.Damage = models.DamageLost
	case seen.Phase == infra.Broken:
		o.Damage, o.Facts = models.DamageBroken, seen.Facts
	case seen.Phase == infra.Busy:
	case !o.Settled(): // in a failed resource, it may differ only because its update was never sent
		if o.Damage != models.DamageAltered {
			o.Damage = ""
		}
	case o.Shared: // what others use too is not ours to put back
		o.Damage, o.Facts = "", seen.Facts
	case seen.Differs || seen.Phase == infra.Partial:
		o.Damage = models.DamageAltered // its facts stay, as what to go back to
	default:
		o.Damage, o.Facts = "", seen.Facts
	}
}

func (p *pass) noteDrift(o *models.Object, s sighting) error {
	was, power := o.Damage, infra.PowerOf(o.Facts.Status)
	err := p.revise(o, func() { assessDrift(o, s.seen) })
	if now := infra.PowerOf(o.Facts.Status); now != power && now != "" && o.Type == new(infra.Server).Type() {
		p.tx.Emit(models.Event{Type: "resource.power", TeamID: o.TeamID, Resource: o.Ref.Resource(), State: now, Message: sentence("%s is %s", o.Title(), now)})
	}
	if o.Damage != was {
		event := models.Event{Type: "resource.drifted", TeamID: o.TeamID, Resource: o.Ref.Resource(), State: string(o.Damage), Message: o.Drift()}
		if o.Damage == "" {
			event.Type, event.Message = "resource.recovered", sentence("%s is as it should be again", o.Title())
		}
		p.tx.Emit(event)
	}
	return err
}
