package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	allUsageRoute = "/admin/usage"
	// heaviest is how many teams or resources the page lists. The CSV has them all.
	heaviest = 50
	// costMeasure is the one measure that is not among models.MeteredKeys.
	costMeasure = "cost"
)

func usageRoute(team string) string { return teamRoute(team, "usage") }

type usageView struct {
	*form
	// route has no query, and source has the page's.
	route, source string
	prices        spec.Prices
	query         models.UseQuery
	by            models.UseSplit
	// measure is what the chart shows and the table is sorted by.
	measure       string
	periods, rows []models.Use
}

func (s *site) teamUsage(v *visit) error { return s.usage(v, v.team, models.UseByResource) }

func (s *site) allUsage(v *visit) error {
	return s.usage(v, &models.Team{Name: "all"}, models.UseByTeam)
}

func (s *site) usage(v *visit, team *models.Team, by models.UseSplit) (err error) {
	view := usageView{form: newForm(v.Request.URL.Query()), route: v.Request.URL.Path, source: v.source, prices: s.Intake.Prices(), by: by}
	if view.measure = view.Get("show"); !slices.Contains(view.measures(), view.measure) {
		view.measure = view.measures()[0]
	}
	view.Set("show", view.measure)
	ask := models.UseAsk{From: view.Get("from"), To: view.Get("to"), Zone: view.Get("tz"), Step: view.Get("step"), Resource: view.Get("resource")}
	if view.query, err = ask.Query(team.ID, nowIn(v.ctx)); view.refuse(err) {
		return v.show(view.status(), "Usage", usagePage(view))
	}
	if split := models.UseSplit(view.Get("csv")); slices.Contains(models.UseSplits, split) {
		return models.UseFile{Query: view.query, By: split, Prices: view.prices}.Serve(v.Writer, v.db, team.Name)
	}
	if view.periods, err = v.db.UseOverTime(view.query); err != nil {
		return err
	}
	weights := map[string]float64{view.measure: 1}
	if view.measure == costMeasure {
		weights = view.prices.Hourly
	}
	if view.rows, err = v.db.HeaviestUses(view.query, by, weights, heaviest); err != nil {
		return err
	}
	return v.show(http.StatusOK, "Usage", usagePage(view))
}

// measures has the usual one first.
func (v usageView) measures() []string {
	measures := []string{"vcpus", "ram_gb", "servers", "volume_gb", "public_ips", "identities", "vlans"}
	if v.prices.Set() {
		return slices.Insert(measures, 0, costMeasure)
	}
	return measures
}

func (v usageView) measureOptions() (options []option) {
	for _, measure := range v.measures() {
		options = append(options, option{measure, cmp.Or(amountLabels[measure], "Cost")})
	}
	return options
}

// columns are the measures of the tables: the one that is shown, and then the usual ones.
func (v usageView) columns() []string {
	usual := slices.DeleteFunc(v.measures(), func(m string) bool { return m == v.measure || m == "identities" || m == "vlans" || m == "servers" })
	return slices.Insert(usual, 0, v.measure)
}

func (v usageView) tableColumns(first string) []column {
	columns := []column{{label: first}}
	for i, measure := range v.columns() {
		if columns = append(columns, column{label: hourLabels[measure], class: "end wide-only"}); i == 0 {
			columns[1].class = "end"
		}
	}
	return columns
}

var hourLabels = map[string]string{
	costMeasure: "Cost", "servers": "Server hours", "vcpus": "vCPU hours", "ram_gb": "Memory GB hours", "volume_gb": "Volume GB hours",
	"public_ips": "Address hours", "identities": "Identity hours", "vlans": "VLAN hours",
}

func (v usageView) amount(hours spec.Usage, measure string) string {
	if measure == costMeasure {
		return money(v.prices.Of(hours), v.prices.Currency)
	}
	return decimalFigure(hours[measure])
}

// narrowed leads to the use of one row's team or resource, in the same time.
func (v usageView) narrowed(use models.Use) string {
	if v.by == models.UseByTeam {
		return usageRoute(use.Team) + v.source[len(v.route):]
	}
	return withQuery(v.source, "resource", use.Resource)
}
