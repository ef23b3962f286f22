package api

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) importRoutes() {
	register(a, route{
		id: "list-importable", method: http.MethodGet, path: "/teams/{team}/importable", gate: gate{admin: true},
		summary: "Get the body of a request that imports all that the project holds and Slipway does not manage; 202 while that is being read",
	}, a.listImportable)
}

// importableView has no field that a request's body does not take.
type importableView struct {
	Resources []importView `json:"resources" doc:"As many as one request takes. What cannot be imported is left out"`
}

type importView struct {
	orderfile.Resource
	Kind spec.Kind `json:"kind"`
	Spec spec.Spec `json:"spec"`
}

type importableParams struct {
	Team string `path:"team"`
}

type importableAnswer struct {
	Status     int
	RetryAfter string `header:"Retry-After" doc:"With 202: the body is from an earlier reading, or is empty, and a newer one is on its way"`
	Body       importableView
}

func (a *api) listImportable(ctx context.Context, c *call, in *importableParams) (*importableAnswer, error) {
	found, err := a.Intake.Importable(ctx, c.actor, in.Team, intake.HoldingsAge)
	if err != nil {
		return nil, err
	}
	out := &importableAnswer{Status: http.StatusOK, Body: importableView{viewsOf(intake.Items(found.Candidates), viewImport)}}
	if found.Reading() || len(found.Holdings) == 0 {
		out.Status, out.RetryAfter = http.StatusAccepted, "1"
		return out, nil
	}
	for _, h := range found.Holdings {
		if h.Problem != "" {
			return nil, models.Errorf(models.CodeConflict, "What the project holds in %s %s could not be read: %s. Ask again in %v.",
				h.Cloud, h.Region, h.Problem, intake.HoldingsAge)
		}
	}
	return out, nil
}

func viewImport(item intake.Item) importView {
	return importView{
		orderfile.Resource{Name: item.Name, Description: item.Description, Cloud: item.Cloud, Region: item.Region, Identity: item.Identity, Import: item.Import},
		item.Spec.Kind(), item.Spec,
	}
}
