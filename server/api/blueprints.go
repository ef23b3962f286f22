package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) blueprintRoutes() {
	register(a, route{
		id: "list-blueprints", summary: "List the blueprints that environments can be made from, by name",
		method: http.MethodGet, path: "/blueprints",
	}, a.listBlueprints)
}

// blueprintView leaves out the resources' specs, which may hold the operator's user data.
type blueprintView struct {
	Name        string         `json:"name"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Version     string         `json:"version" doc:"Changes with anything that an environment is made from"`
	Parameters  map[string]any `json:"parameters" doc:"A JSON Schema"`
	Plans       []presetView   `json:"plans" doc:"The first is the default"`
	Resources   []partView     `json:"resources" doc:"An environment's parts are named as it is, with a hyphen and these names added"`
	Outputs     []string       `json:"outputs"`
	Overrides   []string       `json:"overrides" doc:"The fields that an environment's overrides may set"`
	Bind        []string       `json:"bind" doc:"The resources that a broker's binding may be for"`
}

type presetView struct {
	Name        string         `json:"name"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Defaults    map[string]any `json:"defaults" doc:"Parameters that it gives other defaults than the schema's"`
	Fixed       map[string]any `json:"fixed" doc:"Parameters that an environment cannot set"`
}

type partView struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind"`
}

func (a *api) listBlueprints(_ context.Context, _ *call, in *Paging) (*answer[list[blueprintView]], error) {
	page := models.Page[*blueprint.Blueprint]{
		Items: slices.DeleteFunc(a.Intake.Catalog().Sorted(), func(b *blueprint.Blueprint) bool { return b.Name <= in.Cursor }),
	}
	if len(page.Items) > in.Limit {
		page.Items, page.Next = page.Items[:in.Limit], page.Items[in.Limit-1].Name
	}
	return listOf(page, viewBlueprint), nil
}

func viewBlueprint(b *blueprint.Blueprint) blueprintView {
	return blueprintView{
		Name: b.Name, Title: b.Title, Description: b.Description, Version: b.Version, Parameters: b.Schema,
		Plans: viewsOf(b.Plans, func(p blueprint.Plan) presetView {
			return presetView{p.Name, p.Title, p.Description, orEmpty(p.Defaults), orEmpty(p.Fixed)}
		}),
		Resources: viewsOf(b.Resources, func(r blueprint.Resource) partView { return partView{r.Name, r.Kind} }),
		Outputs:   viewsOf(b.Outputs, func(o blueprint.Output) string { return o.Name }),
		Overrides: copied(b.Overrides), Bind: copied(b.Bind),
	}
}
