package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	usualLogLines, maxLogLines = 1000, 10_000
	// One that disturbs its server may have to wait for that to be built or resized.
	readTimeout, deedTimeout = 5 * time.Minute, time.Hour
	refreshSweeps            = 10 * time.Second
)

// planDeed returns the request for an order whose action is a deed. It may be asked of any server,
// a child too, as it changes no spec.
func (p *planner) planDeed(db models.Reader) (*models.Request, error) {
	if err := p.order.Faults.Err(); err != nil {
		return nil, err
	}
	item := p.order.Items[0]
	resource, err := db.Resource(p.team.ID, item.Name)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(item.checkPreconditions(resource), checkAction(p.order.Action, resource)); err != nil {
		return nil, err
	}
	deed := &models.Deed{
		Deed: infra.Deed{Name: string(p.order.Action), Hard: p.order.Hard}, ResourceID: resource.ID, Cloud: resource.Cloud, Region: resource.Region,
	}
	if deed.Name == infra.ConsoleLog {
		deed.Lines = cmp.Or(p.order.Lines, usualLogLines)
	}
	timeout := readTimeout
	if deed.Disturbs() || resource.State.Busy() {
		timeout = deedTimeout
	}
	request := &models.Request{
		ID: models.NewID(), TeamID: p.team.ID, Team: p.team.Name, Action: p.order.Action, State: models.RequestQueued, Deed: deed,
		CreatedBy: p.actor.Name, CreatedAt: db.Time(), Deadline: db.Time().Add(cmp.Or(p.order.Timeout, timeout)), StatusKey: rand.Text(),
		Progress: models.Progress{Total: 1},
	}
	request.Changes = []*models.Change{{
		RequestID: request.ID, ResourceID: resource.ID, Name: resource.Name, Kind: resource.Kind, Verb: models.VerbNone, Generation: resource.Generation, Ended: true,
	}}
	return request, nil
}

func (in *Intake) acceptDeed(ctx context.Context, tx *models.Tx, p *planner) (*models.Request, error) {
	request, err := p.planDeed(tx.Reader)
	if err != nil {
		return nil, err
	}
	tx.TellOfRequest(request, "accepted", p.actor.Name)
	if request.Action == infra.Refresh {
		if err := wantNetworkSweep(tx, request.Deed.ResourceID); err != nil {
			return nil, err
		}
	}
	if err := in.queue.Request(ctx, tx, request); err != nil {
		return nil, err
	}
	return request, tx.AddRequest(request, nil)
}

// wantNetworkSweep has a server's addresses, router and rules looked at soon. It waits for the next
// round time, so that however many people ask, there is one sweep in each refreshSweeps.
func wantNetworkSweep(tx *models.Tx, resourceID string) error {
	_, server, err := tx.ServerOf(resourceID)
	if server != nil {
		sweep := models.ChoreKey{Task: models.TaskSweep, Cloud: server.Cloud, Region: server.Region, Service: infra.Networking, HomeID: server.HomeID}
		tx.WantChore(sweep, tx.Now.Truncate(refreshSweeps).Add(refreshSweeps))
	}
	return err
}

// retryDeed asks for it afresh, unless its server's name has gone to another.
func (in *Intake) retryDeed(ctx context.Context, tx *models.Tx, request *models.Request, actor models.Actor) (*models.Request, error) {
	resource, _, err := tx.ServerOf(request.Deed.ResourceID)
	if err != nil {
		return nil, err
	}
	if resource.RemovedAt != nil {
		return nil, models.Errorf(models.CodeConflict, "There is nothing to retry: %s has been deleted since.", resource.Name)
	}
	return in.acceptDeed(ctx, tx, in.plannerFor(request, actor, Order{
		Action: request.Action, Items: []Item{{Name: resource.Name}}, Hard: request.Deed.Hard, Lines: request.Deed.Lines,
	}))
}
