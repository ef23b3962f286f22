package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/visitor"
)

const yamlFileType = "application/yaml"

func (a *api) reachRoutes() {
	const inventory = "/teams/{team}/inventory"
	register(a, route{
		id: "get-inventory", summary: "Read the team's servers as an Ansible inventory",
		method: http.MethodGet, path: inventory, gate: gate{team: models.Viewer},
	}, a.getInventory)
	a.huma.OpenAPI().Paths[inventory].Get.Responses["200"].Content = map[string]*huma.MediaType{
		yamlFileType: {Schema: &huma.Schema{Type: huma.TypeString}},
	}
	register(a, route{
		id: "get-diagnosis", summary: "Judge whether SSH to a server can work, from its state and its console log as last read",
		method: http.MethodGet, path: "/teams/{team}/resources/{name}/diagnosis", gate: gate{team: models.Member},
	}, a.getDiagnosis)
}

type inventoryAnswer struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (a *api) getInventory(ctx context.Context, c *call, _ *struct{}) (*inventoryAnswer, error) {
	file, err := reach.Inventory(a.Store.Read(ctx), c.team.ID)
	return &inventoryAnswer{yamlFileType, file}, err
}

type diagnosisParams struct {
	Name string `path:"name"`
	From string `query:"from" doc:"The IPv4 address to hold the rules against; the caller's unless set"`
}

type diagnosisView struct {
	From       string        `json:"from" doc:"The address that the rules were held against, if it is known"`
	FromIsSure bool          `json:"from_is_sure" doc:"False if it was not given, and is one that the cloud would not see, such as a private one"`
	FirstWrong *string       `json:"first_wrong" doc:"The name of the first check that is wrong"`
	Checks     []reach.Check `json:"checks" doc:"In the order that a connection meets them"`
}

func (a *api) getDiagnosis(ctx context.Context, c *call, in *diagnosisParams) (*answer[diagnosisView], error) {
	db := a.Store.Read(ctx)
	server, err := db.Resource(c.team.ID, in.Name)
	if err != nil {
		return nil, err
	}
	from, err := reach.OriginOf(in.From, visitor.Address(ctx))
	if err != nil {
		return nil, err
	}
	evidence, err := reach.Gather(db, c.actor, server, from)
	if err != nil {
		return nil, err
	}
	checks := reach.Diagnose(evidence)
	view := diagnosisView{FromIsSure: from.Sure(), Checks: checks}
	if from.Address.IsValid() {
		view.From = from.Address.String()
	}
	if wrong := checks.First(reach.Wrong); wrong != nil {
		view.FirstWrong = &wrong.Name
	}
	return &answer[diagnosisView]{view}, nil
}
