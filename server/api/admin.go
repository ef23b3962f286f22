package api

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models"
)

func (a *api) adminRoutes() {
	admins := gate{admin: true}
	register(a, route{
		id: "list-stuck", summary: "List the requests that are stuck, grouped by cause",
		method: http.MethodGet, path: "/admin/stuck", gate: admins,
	}, a.listStuck)
	register(a, route{
		id: "hurry-request", summary: "Send at once the calls that a request is holding back",
		method: http.MethodPost, path: "/admin/requests/{request}/retry-now", gate: admins, tracked: true,
	}, a.hurryRequest)
	register(a, route{
		id: "abandon-request", summary: "End a request with no further call; what it leaves becomes orphans",
		method: http.MethodPost, path: "/admin/requests/{request}/abandon", gate: admins, tracked: true,
	}, a.abandonRequest)
	register(a, route{
		id: "pause-cloud", summary: "Hold back all calls to a cloud; requests are still accepted",
		method: http.MethodPost, path: "/admin/clouds/{cloud}/pause", gate: admins,
	}, a.controlCloud((*models.Tx).PauseCloud))
	register(a, route{
		id: "resume-cloud", summary: "End a cloud's pause",
		method: http.MethodPost, path: "/admin/clouds/{cloud}/resume", gate: admins,
	}, a.controlCloud((*models.Tx).ResumeCloud))
	register(a, route{
		id: "get-health", summary: "Read each service's health, latency and error rate, and the load on the pool",
		method: http.MethodGet, path: "/admin/health", gate: admins,
	}, a.getHealth)
	register(a, route{
		id: "get-keys", summary: "Read the status of the key ring that seals stored secrets",
		method: http.MethodGet, path: "/admin/keys", gate: admins,
	}, a.getKeys)
	register(a, route{
		id: "get-vlans", summary: "Read the VLAN ranges, and who holds what",
		method: http.MethodGet, path: "/admin/vlans", gate: admins,
	}, a.getVLANs)
	a.orphanRoutes()
}

type requestInPath struct {
	ID string `path:"request"`
}

func (a *api) hurryRequest(ctx context.Context, c *call, in *requestInPath) (*outcome, error) {
	request, err := a.Intake.Hurry(ctx, c.actor, in.ID, c.idempotency)
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}

func (a *api) abandonRequest(ctx context.Context, c *call, in *requestInPath) (*outcome, error) {
	request, err := a.Intake.Abandon(ctx, c.actor, in.ID, c.idempotency)
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}

type cloudInPath struct {
	Name string `path:"cloud"`
}

// controlCloud answers with the cloud as the change has left it.
func (a *api) controlCloud(change func(*models.Tx, models.Actor, string) error) func(context.Context, *call, *cloudInPath) (*answer[cloudView], error) {
	return func(ctx context.Context, c *call, in *cloudInPath) (*answer[cloudView], error) {
		view, err := once(ctx, a.Store, c, func(tx *models.Tx) (cloudView, error) {
			if err := change(tx, c.actor, in.Name); err != nil {
				return cloudView{}, err
			}
			clouds, err := tx.Clouds()
			if err != nil {
				return cloudView{}, err
			}
			cloud := clouds.Named(in.Name)
			return a.viewCloud(cloud, cloud == clouds[0], c.actor), nil
		})
		return &answer[cloudView]{view}, err
	}
}
