package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) usageRoutes() {
	for _, r := range []route{
		{id: "get-usage", summary: "Report a team's use over time, as JSON or CSV", path: "/teams/{team}/usage", gate: gate{team: models.Viewer}},
		{id: "get-all-usage", summary: "Report the use of all teams over time, as JSON or CSV", path: "/admin/usage", gate: gate{admin: true}},
	} {
		r.method = http.MethodGet
		register(a, r, a.getUsage)
		document := a.huma.OpenAPI()
		document.Paths[r.path].Get.Responses["200"].Content = map[string]*huma.MediaType{
			jsonType:   {Schema: document.Components.Schemas.Schema(reflect.TypeFor[usageView](), true, "")},
			"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}},
		}
	}
}

type usageParams struct {
	From     string `query:"from" doc:"A date, or a time with its offset; 30 days before the end unless set"`
	To       string `query:"to" doc:"A date, which is included, or a time with its offset; now unless set"`
	Zone     string `query:"tz" doc:"The time zone of dates and periods, such as Europe/Berlin; UTC unless set"`
	By       string `query:"by" doc:"What there is an item for: time (unless set), team, resource or interval"`
	Step     string `query:"step" doc:"For time: hour, day or month; whichever suits the length unless set"`
	Resource string `query:"resource" doc:"Only this resource and its children"`
	Format   string `query:"format" doc:"csv, for a file with all items in place of JSON"`
	Paging
}

type usageView struct {
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	Currency *string   `json:"currency" doc:"Null unless the portal has prices"`
	Total    useAmount `json:"total"`
	Items    []useView `json:"items"`
	Next     *string   `json:"next" doc:"The cursor of the next page; null on the last"`
}

type useAmount struct {
	Hours spec.Usage `json:"hours" doc:"Unit-hours, keyed as a team's limits: 2 vCPUs for 3 hours are 6"`
	Cost  *float64   `json:"cost" doc:"At today's prices; null without any"`
}

type useView struct {
	Start    time.Time  `json:"start"`
	End      time.Time  `json:"end"`
	Team     string     `json:"team,omitempty"`
	Resource string     `json:"resource,omitempty"`
	Kind     string     `json:"kind,omitempty"`
	Parent   string     `json:"parent,omitempty" doc:"The topmost one"`
	Owner    string     `json:"owner,omitempty"`
	Hours    spec.Usage `json:"hours"`
	Cost     *float64   `json:"cost"`
}

func (a *api) getUsage(ctx context.Context, c *call, in *usageParams) (*huma.StreamResponse, error) {
	var faults models.Faults
	by := models.UseSplit(cmp.Or(in.By, string(models.UseByTime)))
	checkChoice(&faults, "by", by, models.UseSplits)
	checkChoice(&faults, "format", in.Format, []string{"json", "csv"})
	team := cmp.Or(c.team, &models.Team{Name: "all"})
	query, err := models.UseAsk{From: in.From, To: in.To, Zone: in.Zone, Step: in.Step, Resource: in.Resource}.Query(team.ID, a.Store.Now())
	if err := cmp.Or(faults.Err(), err); err != nil {
		return nil, err
	}
	if in.Format == "csv" {
		return a.usageFile(ctx, models.UseFile{Query: query, By: by, Prices: a.Intake.Prices()}, team.Name), nil
	}
	var view usageView
	err = a.Store.Snapshot(ctx, func(db models.Reader) (err error) {
		view, err = viewUsage(db, query, by, models.Paging(in.Paging), a.Intake.Prices())
		return err
	})
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Content-Type", jsonType)
		_ = a.huma.Marshal(out.BodyWriter(), jsonType, view) // it fails only when the caller has left
	}}, err
}

func (a *api) usageFile(ctx context.Context, file models.UseFile, team string) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(out huma.Context) {
		if err := file.Serve(humagin.Unwrap(out).Writer, a.Store.Read(ctx), team); err != nil && ctx.Err() == nil {
			a.Log.ErrorContext(ctx, "cannot write a report of use", "error", err)
		}
	}}
}

func viewUsage(db models.Reader, query models.UseQuery, by models.UseSplit, paging models.Paging, prices spec.Prices) (usageView, error) {
	periods, err := db.UseOverTime(query)
	page := models.Page[models.Use]{Items: periods}
	if err == nil && by != models.UseByTime {
		page, err = db.Uses(query, by, paging)
	}
	cost := func(hours spec.Usage) *float64 {
		if !prices.Set() {
			return nil
		}
		return new(prices.Of(hours))
	}
	total := models.TotalUse(periods)
	view := usageView{From: query.From, To: query.To, Total: useAmount{total, cost(total)}, Next: orNull(page.Next)}
	if prices.Set() {
		view.Currency = &prices.Currency
	}
	view.Items = viewsOf(page.Items, func(u models.Use) useView {
		return useView{u.Start, u.End, u.Team, u.Resource, string(u.Kind), u.Parent, u.Owner, u.Hours, cost(u.Hours)}
	})
	return view, err
}
