package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/visitor"
)

func (a *api) reachRoutes() {
	const inventory = "/teams/{team}/inventory"
	register(a, route{
		id: "get-inventory", summary: "Read the team's servers as an Ansible inventory",
		method: http.MethodGet, path: inventory, gate: gate{team: models.Viewer},
	}, a.getInventory)
	a.huma.OpenAPI().Paths[inventory].Get.Responses["200"].Content = map[string]*huma.MediaType{
		yamlType: {Schema: &huma.Schema{Type: huma.TypeString}},
	}
	register(a, route{
		id: "get-diagnosis", summary: "Judge whether SSH to a server can work, from its state and its console log as last read",
		method: http.MethodGet, path: "/teams/{team}/resources/{name}/diagnosis", gate: gate{team: models.Member},
	}, a.getDiagnosis)
	register(a, route{
		id: "get-connection", summary: "Read where and as whom to sign in to a server",
		method: http.MethodGet, path: "/teams/{team}/resources/{name}/connection", gate: gate{team: models.Viewer},
	}, a.getConnection)
}

type connectionView struct {
	Address   string  `json:"address" doc:"Its public one, or else its private one"`
	Public    bool    `json:"public"`
	User      *string `json:"user" doc:"Null if its image names none. The command then has USER"`
	Command   string  `json:"command" example:"ssh debian@203.0.113.7"`
	SSHConfig string  `json:"ssh_config" doc:"A block for ~/.ssh/config"`
}

func (a *api) getConnection(ctx context.Context, c *call, in *resourcePath) (*answer[connectionView], error) {
	db := a.Store.Read(ctx)
	r, err := db.Resource(c.team.ID, in.Name)
	if err != nil {
		return nil, err
	}
	if r.Kind != spec.KindServer {
		return nil, models.Errorf(models.CodeNotFound, "%s is %s, and only a server is signed in to.", r.Name, r.Kind.WithArticle())
	}
	clouds, err := db.Clouds()
	if err != nil {
		return nil, err
	}
	login, ok := reach.LoginTo(r, clouds)
	if !ok {
		return nil, models.Errorf(models.CodeConflict, "%s has no address to connect to: its state is %s.", r.Name, r.State)
	}
	return &answer[connectionView]{connectionView{login.Address, r.Outputs["public_ip"] != "", orNull(login.User), login.Command(), login.Config()}}, nil
}

type inventoryAnswer struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (a *api) getInventory(ctx context.Context, c *call, _ *struct{}) (*inventoryAnswer, error) {
	file, err := reach.Inventory(a.Store.Read(ctx), c.team.ID)
	return &inventoryAnswer{yamlType, file}, err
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
