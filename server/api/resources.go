package api

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) resourceRoutes() {
	const path = "/teams/{team}/resources/{name}"
	register(a, route{
		id: "list-resources", summary: "List a team's resources, by name",
		method: http.MethodGet, path: "/teams/{team}/resources", gate: gate{team: models.Viewer},
	}, a.listResources)
	register(a, route{
		id: "get-resource", summary: "Read a resource",
		method: http.MethodGet, path: path, gate: gate{team: models.Viewer},
	}, a.getResource)
	register(a, route{
		id: "list-samples", summary: "List the last hour's readings of an autoscaled pool's load, oldest first, in one page",
		method: http.MethodGet, path: path + "/load", gate: gate{team: models.Viewer},
	}, a.listSamples)
	register(a, route{
		id: "list-logged-actions", summary: "List the latest of Nova's log of a server, as last read, newest first, in one page",
		method: http.MethodGet, path: path + "/actions", gate: gate{team: models.Viewer},
	}, a.listLoggedActions)
	register(a, route{
		id: "put-resource", summary: "Create or update one resource",
		method: http.MethodPut, path: path, gate: gate{team: models.Member}, body: putBody{}, tracked: true,
	}, a.putResource)
	register(a, route{
		id: "delete-resource", summary: "Delete one resource",
		method: http.MethodDelete, path: path, gate: gate{team: models.Member}, tracked: true,
	}, a.deleteResource)
	register(a, route{
		id: "act-on-resource", summary: "Run an action on a resource, such as a repair, a reboot or a rotation of its credential",
		method: http.MethodPost, path: path + "/actions", gate: gate{team: models.Member}, body: actionBody{}, tracked: true,
	}, a.actOnResource)
}

// putBody describes what orderfile.ReadOne takes.
type putBody struct {
	Name string    `json:"name,omitempty" doc:"If given, the same as in the address"`
	Kind spec.Kind `json:"kind"`
	Spec spec.Spec `json:"spec,omitempty"`
	orderfile.Resource
	orderfile.Options
}

type putParams struct {
	Name string `path:"name"`
	Conditions
}

func (a *api) putResource(ctx context.Context, c *call, in *putParams) (*outcome, error) {
	file, err := orderfile.ReadOne(c.body, in.Name)
	if err != nil {
		return nil, err
	}
	out, err := a.submit(ctx, c, file.Order, in.Conditions)
	return out, file.Locate(err)
}

type deleteParams struct {
	Name    string `path:"name"`
	Cascade bool   `query:"cascade" doc:"Take along the resources that use it"`
	Keep    bool   `query:"keep" doc:"Forget it, and leave its objects in the cloud"`
	Conditions
}

func (a *api) deleteResource(ctx context.Context, c *call, in *deleteParams) (*outcome, error) {
	if err := spec.CheckName(in.Name); err != nil {
		return nil, models.Invalid("name", "%v", err)
	}
	order := intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: in.Name}}, Cascade: in.Cascade, Keep: in.Keep, MustExist: !in.DryRun}
	out, err := a.submit(ctx, c, order, in.Conditions)
	if models.CodeOf(err) == models.CodeResourceNotFound {
		return &outcome{Status: http.StatusNoContent}, nil
	}
	return out, err
}
