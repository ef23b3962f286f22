package api_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
)

const scratch = `title: Scratch
description: A volume.
parameters: {type: object, properties: {gb: {type: integer, default: 1}}}
resources:
  - {name: data, kind: volume, description: for operators only, spec: {size_gb: "${parameters.gb}"}}
`

func TestTheCatalogIsListed(t *testing.T) {
	jobs := jobstest.New(t)
	version := jobs.Offer("scratch", scratch).Version
	p := serve(t, jobs).as(models.Viewer)
	first := p.get("/blueprints?limit=3").has("items.*.name", []any{"bucket", "project", "scratch"}).lacks("for operators only").
		has("items.2.version", version).has("items.2.parameters.properties.gb.default", 1.0).has("items.2.plans.*.name", []any{"default"}).
		has("items.1.plans.1.fixed.physical", true).has("items.1.resources.*.kind", []any{"identity", "network"})
	p.get("/blueprints?cursor="+first.text("next")).has("items.*.name", []any{"web-service", "workstation"}).has("next", nil)
}

func TestAnEnvironmentIsAResourceLikeAnyOther(t *testing.T) {
	const desk = `kind: environment
spec:
  blueprint: workstation
  parameters:
    image: debian-12
    data_gb: "3"
    user_data: "password: hunter2"
`
	p := newPortal(t)
	p.call("PUT", resources+"/desk", strings.Replace(desk, "debian-12", "debian-99", 1)).refused(422, "invalid", "spec.parameters.image").has("errors.0.line", 5.0)
	p.call("PUT", resources+"/desk?dry_run=true", desk).is(200).has("resources.*.name", []any{"desk", "desk-net", "desk-ssh", "desk-data", "desk-server"})
	request := p.call("PUT", resources+"/desk", desk).is(202).has("resources.*.along", []any{false, true, true, true, true}).request()
	p.Settle()
	p.get(request).has("state", "succeeded")
	read := p.get(resources+"/desk").has("spec.plan", "small").has("spec.parameters.data_gb", 3.0).has("upgrade", nil).
		has("outputs.address", p.get(resources+"/desk-server").has("parent", "desk").text("outputs.public_ip"))
	p.call("PUT", resources+"/desk", read.Body.String()).is(200).has("resources.0.change", "none")
	p.as(models.Viewer).get(resources).has("items.0.spec.blueprint", "workstation").lacks("hunter2")
	p.get("/events").lacks("hunter2")
}
