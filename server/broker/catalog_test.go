package broker_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// Plans of the shipped blueprints. A bucket needs no work in the cloud until it is bound.
const (
	bucket      = "bucket/standard"
	project     = "project/standard"
	workstation = "workstation/small"
	webService  = "web-service/small"
	debian      = `"parameters": {"image": "debian-12"}`
)

type service struct {
	ID, Name, Description string
	Bindable              *bool
	Updateable            bool `json:"plan_updateable"`
	Instances             bool `json:"instances_retrievable"`
	Bindings              bool `json:"bindings_retrievable"`
	Plans                 []plan
}

type plan struct {
	ID, Name, Description string
	Polling               int                      `json:"maximum_polling_duration"`
	Maintenance           struct{ Version string } `json:"maintenance_info"`
	Schemas               map[string]map[string]struct{ Parameters json.RawMessage }
}

func (p *platform) catalog() []service {
	var catalog struct{ Services []service }
	if err := json.Unmarshal(p.send("GET /catalog", "").want(http.StatusOK).Body.Bytes(), &catalog); err != nil {
		p.t.Fatal(err)
	}
	return catalog.Services
}

func (p *platform) plans() map[string]plan {
	plans := map[string]plan{}
	for _, s := range p.catalog() {
		for _, plan := range s.Plans {
			plans[s.Name+"/"+plan.Name] = plan
		}
	}
	return plans
}

// offer restarts the portal with a blueprint of a deferred bucket, whose parameters have these properties.
func (p *platform) offer(name, properties, more string) {
	p.Offer(name, fmt.Sprintf(`
title: Files
description: Files.
parameters: {type: object, properties: {%s}}
resources: [{name: store, kind: bucket, spec: {binding: wait_for_first_consumer, quota_gb: "${parameters.gb}"}}]
bind: [store]
%s`, properties, more))
	p.mount()
}

func TestSpecCatalog(t *testing.T) {
	p := newPlatform(t)
	p.step("MUST NOT change an ID", func(t *testing.T) {
		if want := map[string]string{
			"bucket":            "da8acb08-95b3-5904-8e1a-cf614d1bbff3",
			"bucket/standard":   "c049ca04-1018-5f90-a68e-b57637713fa8",
			"project":           "b1c93e33-6583-5b7f-9c41-22c3d7c92b6c",
			"project/standard":  "3cb6ea74-6ae8-5078-bdf4-b0ee70dcf9f6",
			"project/vlan":      "fede6309-e8a2-5874-b4b4-8c3dd03bab8a",
			"web-service":       "14ad732a-99e0-579a-96ce-bef8bf5627ca",
			"web-service/small": "eb45d7c7-e0fc-57d1-91db-905cf7fb7753",
			"web-service/large": "160d03fc-464b-56d7-b609-1c2d556e2dc2",
			"workstation":       "e30ca296-016c-5bf5-83db-cdeb17d5f090",
			"workstation/small": "f6779608-ca53-53ac-a841-2c13969030c1",
			"workstation/large": "4881295a-6760-5c91-bbeb-17251a85440e",
		}; !maps.Equal(p.ids, want) {
			t.Errorf("got %#v", p.ids)
		}
	})
	p.step("MUST give each service and plan a name, a description and an ID of its own, and each service a plan", func(t *testing.T) {
		seen := map[string]bool{"": true}
		check := func(id, name, description string) {
			if seen[id] || seen[name] || description == "" {
				t.Errorf("%s %s: %q", id, name, description)
			}
			seen[id], seen[name] = true, true
		}
		for _, s := range p.catalog() {
			if check(s.ID, s.Name, s.Description); len(s.Plans) == 0 {
				t.Errorf("%s has no plan", s.Name)
			}
			for _, plan := range s.Plans {
				check(plan.ID, s.Name+"/"+plan.Name, plan.Description)
			}
		}
	})
	p.step("MUST declare what can be bound, and that plans can change", func(t *testing.T) {
		for _, s := range p.catalog() {
			if bindable := s.Name != "workstation"; s.Bindable == nil || *s.Bindable != bindable || s.Bindings != bindable || !s.Instances || !s.Updateable {
				t.Errorf("%+v", s)
			}
		}
	})
	p.step("MUST give maintenance_info a semantic version", func(t *testing.T) {
		for name, plan := range p.plans() {
			if !regexp.MustCompile(`^1\.0\.0-v[0-9a-f]+$`).MatchString(plan.Maintenance.Version) {
				t.Errorf("%s: %q", name, plan.Maintenance.Version)
			}
		}
	})
	p.step("MUST declare a schema's draft", func(t *testing.T) {
		for name, plan := range p.plans() {
			for _, use := range []string{"create", "update"} {
				if schema := plan.Schemas["service_instance"][use].Parameters; !strings.Contains(string(schema), `"$schema":"http://json-schema.org/draft-04/schema#"`) {
					t.Errorf("%s, to %s: %s", name, use, schema)
				}
			}
		}
		p.offer("files", `gb: {type: integer}}, $schema: "https://json-schema.org/draft/2020-12/schema", $defs: {`, "")
		if schema := p.plans()["files/default"].Schemas["service_instance"]["create"].Parameters; !strings.Contains(string(schema), "draft-04") {
			t.Errorf("with a draft that it does not need: %s", schema)
		}
	})
	for must, properties := range map[string]string{
		"has no schema that draft 4 refuses":          "gb: {type: integer, exclusiveMinimum: 0}",
		"has no schema that draft 4 would misread":    "gb: {type: integer, const: 1}",
		"MUST NOT have a schema of over 64 kB":        "gb: {type: integer, description: " + strings.Repeat("x", 64_000) + "}",
		"MUST NOT have a schema that refers outwards": `gb: {$ref: "http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger"}`,
	} {
		p.step(must, func(t *testing.T) {
			p.offer("files", properties, "")
			if plan := p.plans()["files/default"]; plan.ID == "" || len(plan.Schemas["service_instance"]) > 0 {
				t.Errorf("%.300s", fmt.Sprint(plan))
			}
		})
	}
}

func TestEachPlanHasItsOwnSchemas(t *testing.T) {
	plans := newPlatform(t).plans()
	for _, tt := range []struct{ plan, of, use, has, lacks string }{
		{"workstation/small", "service_instance", "create", `"default":"m1.small"`, "allow_replace"},
		{"workstation/large", "service_instance", "create", `"default":"m1.large"`, "m1.small"},
		{"workstation/large", "service_instance", "create", `"required":["image"]`, "allow_replace"},
		{"workstation/large", "service_instance", "update", `"allow_replace"`, `"required"`},
		{"project/vlan", "service_instance", "create", `"cidr"`, "physical"},
		{webService, "service_instance", "create", `"user_data"`, "/bin/sh"},
		{webService, "service_binding", "create", `"enum":["db","files"]`, "image"},
	} {
		if schema := string(plans[tt.plan].Schemas[tt.of][tt.use].Parameters); !strings.Contains(schema, tt.has) || strings.Contains(schema, tt.lacks) {
			t.Errorf("%+v: %s", tt, schema)
		}
	}
}

func TestAPlatformPollsUntilAfterTheDeadline(t *testing.T) {
	p := newPlatform(t)
	p.provide("web", webService, `"parameters": {"image": "debian-12", "replicas": 1, "database": false}`)
	begun := p.send("PATCH web"+async, p.body("web-service", `"parameters": {"flavor": "m1.medium"}`))
	request := p.requestOf(begun)
	allowed, polled := request.Deadline.Sub(request.CreatedAt), time.Duration(p.plans()[webService].Polling)*time.Second
	if polled <= allowed || polled > allowed+10*time.Minute {
		t.Errorf("it polls for %s, and the slowest request may take %s", polled, allowed)
	}
}
