package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

const fleet = `resources:
  - {kind: network, name: net, spec: {cidr: 10.42.0.0/24}}
  - kind: pool
    name: fleet
    spec:
      server: {flavor: m1.tiny, image: debian-12, network: net, user_data: "password: hunter2"}
      autoscale: {min: 2, max: 4, connections_per_server: 100}
`

func TestAPoolListsItsServers(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests+"?dry_run=true", fleet).is(200).has("resources.1.children", "It starts with 2 servers.")
	request := p.call("POST", requests, fleet).is(202).request()
	p.get(resources+"/fleet").has("outputs.servers", []any{}).has("outputs.replicas", 2.0).has("parent", nil)
	p.Settle()
	p.get(request).has("resources.*.along", []any{false, false, true, true})

	viewer := p.as(models.Viewer)
	servers := viewer.get(resources+"?parent=fleet").has("items.*.parent", []any{"fleet", "fleet"}).lacks("hunter2")
	viewer.get(resources+"/fleet").has("outputs.servers", servers.at("items.*.name")).lacks("hunter2")
	p.call("DELETE", resources+"/"+servers.text("items.0.name"), "").is(409)
	// What is read can be applied again.
	p.call("PUT", resources+"/fleet", p.get(resources+"/fleet").Body.String()).is(200).has("resources.0.change", "none")
	p.get("/openapi.json").has("components.schemas.Resource.properties.outputs.properties.servers.type", "array").
		has("components.schemas.PoolSpec.required", []any{"server"})
}

func TestAPoolsLoadIsListed(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests, fleet+"  - {kind: endpoint, name: www, spec: {targets: [fleet], port: 80}}").is(202)
	p.Settle()
	p.RunFor(models.SampleInterval)
	if err := p.Cloud.SetConnections(p.Cloud.Balancers()[0].ID, 900); err != nil {
		t.Fatal(err)
	}
	p.RunFor(models.SampleInterval)
	p.as(models.Viewer).get(resources+"/fleet/load").
		has("items.*.connections", []any{nil, 900.0}).has("items.*.replicas", []any{2.0, 4.0}).has("items.1.problem", nil)
	p.get(resources+"/fleet").has("outputs.replicas", 4.0).has("generation", 1.0)
	p.get(requests).has("items.0.action", "scale")
	p.get(resources+"/net/load").has("items", []any{})
}
