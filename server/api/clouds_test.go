package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/storetest"
)

var neutron = models.ChoreKey{Task: models.TaskSurvey, Cloud: "simcloud", Region: "RegionOne", Service: infra.Networking}

func TestACloudBeforeAndAfterItIsRead(t *testing.T) {
	p := serve(t, jobstest.On(t, storetest.SQLite(t))).as(models.Viewer)
	unread := p.get("/clouds").has("items.0.identities.available", false).has("items.0.vlans.available", false)
	unread.has("items", []any{object{
		"identities": unread.at("items.0.identities"), "vlans": unread.at("items.0.vlans"),
		"name": "simcloud", "default": true, "simulated": true, "project": nil, "healthy": false, "paused": false, "problem": nil, "regions": []any{},
	}})
	p.Drain()
	p.get("/clouds").has("items.0.healthy", true).has("items.0.regions.0.zones", []any{"zone-a", "zone-b"}).
		has("items.0.regions.0.images.*.name", []any{"debian-12", "ubuntu-24.04"}).text("items.0.regions.0.quotas.0.name")

	p.MustWrite(t, func(tx *models.Tx) error { return tx.RecordSurvey(neutron, nil, "Neutron is down") })
	p.get("/clouds").has("items.0.healthy", false).has("items.0.regions.0.services.*.problem", []any{nil, nil, nil, nil, nil, "Neutron is down", nil, nil})
}

func TestOnlyAdminsSeeTheProjectsOwnNetworks(t *testing.T) {
	p := newPortal(t)
	p.MustWrite(t, func(tx *models.Tx) error {
		return tx.RecordSurvey(neutron, &infra.Inventory{Networks: []infra.ExistingNetwork{
			{Name: "private", Own: true}, {Name: "campus", Shared: true}, {Name: "public", External: true},
		}}, "")
	})
	const names = "items.0.regions.0.networks.*.name"
	p.as(models.Owner).get("/clouds").has(names, []any{"campus", "public"})
	p.get("/clouds").has(names, []any{"private", "campus", "public"})
}

func TestCloudsComeInPages(t *testing.T) {
	p := newPortal(t)
	p.MustWrite(t, func(tx *models.Tx) error { return tx.ConfigureClouds([]*models.Cloud{{Name: "west"}, {Name: "east"}}) })
	first := p.get("/clouds?limit=1").has("items.*.name", []any{"west"})
	p.get("/clouds?limit=1&cursor="+first.text("next")).has("items.*.name", []any{"east"}).has("items.0.default", false).has("next", nil)
	p.call("GET", "/clouds?cursor=9", "").refused(422, "invalid", "cursor")
}
