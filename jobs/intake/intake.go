// Package intake is the one door through which pages and the API change resources. It authorizes,
// validates, plans, stores and enqueues, in one transaction, and never calls a cloud.
package intake

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	// Accepts and workers share the database's writers. Unless few accepts may queue for them at a
	// time, a flood of accepts starves the work that they ask for.
	concurrentAccepts = 16
	// A wrong name refreshes the catalog, in case it is only new, but no more often than this.
	refreshPause = 10 * time.Second
)

// Options are the operator's settings.
type Options struct {
	// CrossZoneVolumes is whether the clouds attach a volume to a server of another zone. No API tells.
	CrossZoneVolumes bool
	Policy           spec.Policy
	// Catalog is the built-in one unless set.
	Catalog blueprint.Catalog
	Leases  LeaseTerms
	Prices  spec.Prices
}

// Intake accepts orders.
type Intake struct {
	store   *models.Store
	queue   *queue.Queue
	options Options
	shelf   *shelf
	turns   chan struct{}
}

// New returns an Intake.
func New(store *models.Store, jobs *queue.Queue, options Options) *Intake {
	if options.Catalog == nil {
		options.Catalog = blueprint.Builtin()
	}
	options.Leases = options.Leases.orUsual()
	return &Intake{store, jobs, options, &shelf{catalog: options.Catalog}, make(chan struct{}, concurrentAccepts)}
}

// Policy is what the operator lets specs ask for.
func (in *Intake) Policy() spec.Policy { return in.options.Policy }

// Submit stores an order as a request of the named team. The request has ended already if nothing
// in the cloud has to change. A refusal is a *models.Error, and stores nothing.
func (in *Intake) Submit(ctx context.Context, actor models.Actor, teamName string, order Order) (*models.Request, error) {
	p, err := in.receive(ctx, actor, teamName, order)
	if err != nil {
		return nil, err
	}
	request, err := in.once(ctx, actor, p.team.ID, order.Idempotency, func(tx *models.Tx) (*models.Request, error) {
		request, err := in.accept(ctx, tx, p)
		if order.Action == models.ActionDelete && len(order.Items) == 1 && models.CodeOf(err) == models.CodeResourceNotFound {
			return nil, nil //nolint:nilnil // the key is used up, so that a repeat cannot delete a later namesake
		}
		return request, err
	})
	in.refreshCatalogs(ctx, p)
	if request == nil && err == nil {
		return nil, models.NoSuchResource(order.Items[0].Name)
	}
	return request, err
}

// DryRun says what Submit would do, or why it would refuse, and stores nothing.
func (in *Intake) DryRun(ctx context.Context, actor models.Actor, teamName string, order Order) (*Plan, error) {
	p, err := in.receive(ctx, actor, teamName, order)
	if err != nil {
		return nil, err
	}
	if p.order.Action.OnLease() {
		return in.rehearseLeaseAction(ctx, p)
	}
	if p.order.Action.IsDeed() {
		request, err := p.planDeed(in.store.Read(ctx))
		if err != nil {
			return nil, err
		}
		change := request.Changes[0]
		return &Plan{Resources: []PlannedResource{{Name: change.Name, Kind: change.Kind, Change: change.Verb, Objects: []PlannedObject{}}}}, nil
	}
	return in.rehearse(ctx, p)
}

func (in *Intake) rehearse(ctx context.Context, p *planner) (*Plan, error) {
	var wait *PlannedWait
	err := in.store.Snapshot(ctx, func(db models.Reader) (err error) {
		if err = p.plan(db); err == nil {
			wait, err = p.foreseeWait()
		}
		return err
	})
	in.refreshCatalogs(ctx, p)
	if err != nil {
		return nil, err
	}
	plan := p.summary()
	plan.Waits = wait
	return plan, nil
}

// receive authorizes and validates an order, and returns its planner.
func (in *Intake) receive(ctx context.Context, actor models.Actor, teamName string, order Order) (*planner, error) {
	team, err := in.store.Read(ctx).Team(actor, teamName, models.Member)
	if err != nil {
		return nil, err
	}
	if err := in.supplySpecs(ctx, actor, team, &order); err != nil {
		return nil, err
	}
	if err := order.validate(); err != nil {
		return nil, err
	}
	return in.planner(actor, team, order), nil
}

// once runs a transaction that answers with a request, unless it is a repeat: that gets the same
// request, or none if the first call had none.
func (in *Intake) once(
	ctx context.Context, actor models.Actor, teamID string, call models.Idempotency, do func(*models.Tx) (*models.Request, error),
) (request *models.Request, err error) {
	select {
	case in.turns <- struct{}{}:
		defer func() { <-in.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Once begun it runs to its end: a cancelled transaction costs its connection.
	err = in.store.WriteTeam(context.WithoutCancel(ctx), teamID, func(tx *models.Tx) error {
		id, replayed, err := tx.Once(actor, call, func() (string, error) {
			if request, err = do(tx); err != nil || request == nil {
				return "", err
			}
			return request.ID, nil
		})
		if replayed && id != "" {
			request, err = tx.Request(actor, id, models.Member)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return request, nil
}

func (in *Intake) refreshCatalogs(ctx context.Context, p *planner) {
	if len(p.outdated) == 0 {
		return
	}
	// The refusal stands whether or not this is stored.
	_ = in.store.Write(ctx, func(tx *models.Tx) error {
		for _, cloud := range p.outdated {
			tx.WantSurveys(cloud, refreshPause)
		}
		return nil
	})
}
