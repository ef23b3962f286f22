package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

func (a *api) orphanRoutes() {
	register(a, route{
		id: "list-orphans", summary: "List what bears this portal's marker and belongs to no resource, oldest first",
		method: http.MethodGet, path: "/admin/orphans", gate: gate{admin: true},
	}, a.listOrphans)
	register(a, route{
		id: "remove-orphan", summary: "Have an orphan deleted from its cloud; it is listed until it is gone",
		method: http.MethodDelete, path: "/admin/orphans/{orphan}", gate: gate{admin: true}, status: http.StatusAccepted,
	}, a.removeOrphan)
	register(a, route{
		id: "sweep-orphans", summary: "Start a search of all clouds for orphans and drift",
		method: http.MethodPost, path: "/admin/sweep", gate: gate{admin: true}, status: http.StatusAccepted,
	}, a.sweep)
}

type orphanView struct {
	ID        string        `json:"id"`
	Cloud     string        `json:"cloud"`
	Region    string        `json:"region"`
	Service   infra.Service `json:"service"`
	Type      infra.Type    `json:"type"`
	CloudID   string        `json:"cloud_id"`
	Name      string        `json:"name"`
	FoundAt   time.Time     `json:"found_at"`
	RemovedBy *string       `json:"removal_asked_by" doc:"The admin who has asked for its removal"`
	Problem   *string       `json:"problem" doc:"Why its removal has not worked yet"`
}

func viewOrphan(o *models.Orphan) orphanView {
	return orphanView{o.ID, o.Cloud, o.Region, o.Service, o.Type, o.CloudID, o.Name, o.FoundAt.UTC(), orNull(o.DoomedBy), orNull(o.Problem)}
}

func (a *api) listOrphans(ctx context.Context, c *call, in *Paging) (*answer[list[orphanView]], error) {
	page, err := a.Store.Read(ctx).Orphans(c.actor, models.Paging(*in))
	return listOf(page, viewOrphan), err
}

type orphanInPath struct {
	ID string `path:"orphan"`
}

func (a *api) removeOrphan(ctx context.Context, c *call, in *orphanInPath) (*answer[orphanView], error) {
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (orphanView, error) {
		orphan, err := tx.RemoveOrphan(c.actor, in.ID)
		if err != nil {
			return orphanView{}, err
		}
		return viewOrphan(orphan), nil
	})
	return &answer[orphanView]{view}, err
}

func (a *api) sweep(ctx context.Context, c *call, _ *struct{}) (*struct{}, error) {
	return once(ctx, a.Store, c, func(tx *models.Tx) (*struct{}, error) { return nil, tx.SweepNow(c.actor) })
}
