package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

const (
	team     = "/teams/default"
	physical = `{"kind": "network", "spec": {"cidr": "10.0.0.0/24", "physical": true}}`
)

func TestAdminsSetLimits(t *testing.T) {
	p := newPortal(t)
	p.call("POST", "/teams", `{"name": "new"}`).is(201).has("limits", object{"identities": 0.0, "vlans": 0.0}).has("identity", nil)
	p.call("PUT", "/teams/new/resources/lab", identity).refused(409, "limit_exceeded", "limits.identities")
	p.call("PATCH", "/teams/new", `{"limits": {"identities": 1, "servers": 2}}`).is(200).has("limits", object{"identities": 1.0, "servers": 2.0, "vlans": 0.0})
	p.call("PUT", "/teams/new/resources/lab", identity).refused(409, "limit_exceeded", "limits.servers") // its quota is the cloud's default
	p.call("PATCH", "/teams/new", `{"limits": {"servers": 10}}`).is(200)
	p.call("PUT", "/teams/new/resources/lab", identity).is(202)
	p.call("PATCH", "/teams/new", `{"limits": {"vlans": null, "servers": null}}`).is(200)
	p.get("/teams/new").has("limits", object{"identities": 1.0}).has("usage.identities", 1.0).has("usage.vlans", 0.0)

	p.as(models.Owner).call("PATCH", team, `{"limits": {"vlans": 9}}`).refused(403, "forbidden")
	p.call("PATCH", "/teams/none", `{}`).refused(404, "not_found")
	p.call("PATCH", team, `{"limits": null}`).refused(422, "invalid", "limits")
	p.call("PATCH", team, `{"limits": {"vlan": null, "servers": -1, "vcpus": 1}}`).refused(422, "invalid", "limits.servers", "limits.vlan")
	p.call("PATCH", team, `{"limits": {"servers": "many"}, "name": "x"}`).refused(422, "invalid", "limits.servers", "name")
	p.get(team).has("limits", object{})
	p.get("/openapi.json").has("components.schemas.TeamPatch.properties.limits.additionalProperties.type", []any{"integer", "null"})
}

func TestTheDefaultIdentityTakesNewResources(t *testing.T) {
	p := newPortal(t)
	p.make("lab", identity)
	p.make("audit", `{"kind": "identity", "spec": {"roles": ["reader"]}}`)
	p.make("before", volume)
	for _, name := range []string{"none", "before", "audit"} {
		p.call("PATCH", team, `{"identity": "`+name+`"}`).refused(422, "invalid", "identity")
	}
	p.call("PATCH", team, `{"identity": "lab"}`).is(200).has("identity", "lab")
	p.call("PATCH", team, `{"limits": {"servers": 1}}`).is(200).has("identity", "lab")
	p.make("after", volume)

	for name, want := range map[string]any{"before": nil, "after": "lab", "lab": nil} {
		read := p.get(resources+"/"+name).has("identity", want)
		p.call("PUT", resources+"/"+name, read.Body.String()).is(200).has("resources.0.change", "none")
	}
	p.call("PATCH", team, `{"identity": null}`).is(200).has("identity", nil)
}

func TestAdminsSeeWhoHoldsEachVLAN(t *testing.T) { storetest.OnBoth(t, seeWhoHoldsEachVLAN) }

func seeWhoHoldsEachVLAN(t *testing.T, store storetest.Store) {
	p := serve(t, jobstest.On(t, store))
	p.Drain()
	p.call("PATCH", team, `{"limits": {"vlans": 1}}`).is(200)
	p.get("/clouds").has("items.0.vlans.available", true).has("items.0.identities.available", true).has("items.0.identities.roles.0", "member")
	p.get("/admin/vlans").has("ranges.0.free", 25.0).has("held", []any{})
	p.make("wire", physical)
	p.call("PUT", resources+"/more", physical).refused(409, "limit_exceeded", "limits.vlans")
	p.get("/admin/vlans").has("ranges.0.free", 24.0).has("held.*.vlan", []any{100.0}).has("held.0.team", "default").has("held.0.resource", "wire")

	p.call("DELETE", resources+"/wire?keep=true", "")
	p.Settle()
	p.get("/admin/vlans").has("ranges.0.free", 24.0).has("held.0.team", nil)
}
