package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestARequestFromAcceptToEnd(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := serve(t, jobstest.On(t, store))
		p.Drain()
		accepted := p.call("PUT", resources+"/data", volume).is(202)
		path := accepted.request()
		accepted.hasHeader("Location", "/slipway/api/v1"+path).hasHeader("Retry-After", "1").has("", object{
			"id": accepted.text("id"), "team": "default", "action": "apply", "state": "queued", "created_by": "admin",
			"created_at": "2030-01-01T12:00:00Z", "deadline": "2030-01-01T12:20:00Z", "finished_at": nil,
			"progress": object{"done": 0.0, "total": 1.0}, "waiting": nil, "estimate": nil, "error": nil, "result": nil,
			"keep": false, "on_failure": "keep", "rollback": nil, "undoes": nil, "held": false, "approval": nil,
			"resources":  []any{object{"name": "data", "kind": "volume", "change": "create", "along": false}},
			"status_url": accepted.text("status_url"),
		})

		p.Drain()
		p.get(path).hasHeader("Retry-After", "1").has("state", "running").has("created_at", "2030-01-01T12:00:00Z").
			has("waiting.reason", "cloud").has("waiting.since", "2030-01-01T12:00:00Z")

		p.Settle()
		p.get(path).hasHeader("Retry-After", "").has("state", "succeeded").has("progress.done", 1.0).has("waiting", nil).text("finished_at")
		p.call("PUT", resources+"/data", volume).is(200).hasHeader("Retry-After", "").
			has("state", "succeeded").has("resources.0.change", "none")
	})
}

func TestDeleteMany(t *testing.T) {
	p := newPortal(t)
	p.build()
	p.call("POST", requests, `{action: delete, resources: [{name: net}]}`).refused(409, "in_use", "web")
	p.call("POST", requests, `{action: delete, cascade: true, resources: [{name: net}, {name: never}]}`).is(202).has("resources", []any{
		object{"name": "net", "kind": "network", "change": "delete", "along": false},
		object{"name": "never", "kind": nil, "change": "none", "along": false},
		object{"name": "web", "kind": "server", "change": "delete", "along": false},
	})
	p.Settle()
	p.get(resources).has("items.*.name", []any{"data"})
}

func TestADryRunStoresNothing(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests+"?dry_run=true", environment).is(200).hasHeader("Location", "").
		has("resources.*.change", []any{"create", "create", "create"}).has("resources.1.objects.*.type", []any{"volume"})
	p.call("PUT", resources+"/data?dry_run=1", volume).is(200).has("resources.0.change", "create")
	p.get(requests).has("", object{"items": []any{}, "next": nil})
}

func TestNoSlipInDryRunDoesTheRealThing(t *testing.T) {
	p := newPortal(t)
	p.build()
	for query, location := range map[string]string{
		"dryrun=true": "dryrun", "dry-run=true": "dry-run", "DRY_RUN=true": "DRY_RUN", "dry_run[]=true": "dry_run[]", "?dry_run=true": "?dry_run",
		"dry_run": "dry_run", "dry_run=": "dry_run", "dry_run=yes": "dry_run", "dry_run=false&dry_run=true": "dry_run",
		"dry_run=true;cascade=true": "query", "dry_run=%zz": "query",
	} {
		p.call("PUT", resources+"/new?"+query, volume).refused(422, "invalid", location)
		p.call("DELETE", resources+"/web?"+query, "").refused(422, "invalid", location)
	}
	p.call("DELETE", resources+"/web", `{"dry_run": true}`).refused(422, "invalid", "dry_run")
	p.call("POST", requests, "dry_run: true\n"+environment).refused(422, "invalid", "dry_run")
	p.get(requests).has("items.*.action", []any{"apply"})
}

func TestFaultsOfTheFileAndOfIntakeComeTogetherWithTheirLines(t *testing.T) {
	p := newPortal(t)
	wrong := strings.NewReplacer("m1.small", "m1.smal", "user_data", "userdata", "size_gb: 1", "size_gb: 0").Replace(environment)
	p.call("POST", requests, wrong).
		refused(422, "invalid", "resources[2].spec.userdata", "resources[1].spec.size_gb", "resources[2].spec.flavor").
		has("errors.*.line", []any{13.0, 3.0, 9.0}).lacks("hunter2").
		has("errors.2.message", `the cloud has no size (flavor) "m1.smal"; did you mean "m1.small"? (line 9)`)
	p.call("PUT", resources+"/data", "kind: volume\nspec:\n  size_gb: 1\n  zone: mars").
		refused(422, "invalid", "spec.zone").has("errors.0.line", 4.0)
	p.call("POST", requests, "{\n\"resources\": [}").refused(422, "invalid", "body").has("errors.0.line", 2.0)
	p.call("POST", requests, "").refused(422, "invalid", "body")
	p.get(resources).has("items", []any{})
}

func TestContentTypes(t *testing.T) {
	const form = "Content-Type: application/x-www-form-urlencoded"
	p := newPortal(t)
	for _, header := range []string{"Accept: text/html", "Content-Type: application/json; charset=utf-8", "Content-Type: application/yaml", form} {
		p.call("POST", requests+"?dry_run=true", environment, header).is(200).hasHeader("Content-Type", "application/json")
		p.call("PUT", resources+"/data?dry_run=true", volume, header).is(200)
	}
	// With its line breaks gone, the comment would swallow the timeout.
	p.call("POST", requests, "resources: [{kind: volume, name: a, spec: {size_gb: 1}}] # a disktimeout: 1m", form).refused(422, "invalid", "body")
	p.call("POST", requests, environment, "Content-Type: multipart/form-data; boundary=x").refused(422, "invalid", "body")
}

func TestLimits(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests, environment+strings.Repeat("#", 1<<20)).refused(413, "too_large")
	p.call("POST", requests, environment, "Content-Length: 2000000", "Expect: 100-continue").refused(413, "too_large")
	p.call("POST", requests, "action: delete\nresources:\n"+strings.Repeat("- name: a\n", 501)).refused(413, "too_large")
	p.call("POST", "/teams", strings.Repeat("[", 33)).refused(422, "invalid", "body")
}

func TestCancelAndRetry(t *testing.T) {
	p := newPortal(t)
	first := p.call("POST", requests, environment).is(202).request()
	p.call("POST", first+"/retry", "").refused(409, "conflict")
	p.call("POST", first+"/cancel", `{"rollback": "perhaps"}`).refused(422, "invalid", "rollback")
	p.call("POST", first+"/cancel?dry_run=true", "").refused(422, "invalid", "dry_run")
	p.get(first).has("state", "queued")

	p.call("POST", first+"/cancel", "").is(200).has("state", "cancelled").has("error.code", "cancelled").has("error.cloud_request_id", nil)
	p.call("POST", first+"/cancel", `{"rollback": false}`).is(200)
	retried := p.call("POST", first+"/retry", "{}").is(202)
	retried.hasHeader("Location", "/slipway/api/v1"+retried.request())
	p.Settle()
	p.call("POST", retried.request()+"/cancel", "").refused(409, "conflict")

	p.get(requests).has("items.*.state", []any{"succeeded", "cancelled"})
	p.get(requests+"?state=cancelled").has("items.*.state", []any{"cancelled"})
	p.call("GET", requests+"?state=canceled", "").refused(422, "invalid", "state")
}

func TestStatusURL(t *testing.T) {
	p := newPortal(t)
	accepted := p.call("POST", requests, strings.Replace(environment, "m1.small", "unplaceable", 1)+"timeout: 1h\n").is(202)
	path, ok := strings.CutPrefix(accepted.text("status_url"), publicURL+"/api/v1")
	if !ok {
		t.Fatalf("%s is not an address of the portal", path)
	}
	stranger := p.anonymous()
	p.Drain()
	stranger.get(path).hasHeader("Retry-After", "1").has("waiting", object{"reason": "cloud"})

	p.Settle()
	stranger.get(path, "Prefer: wait=5").hasHeader("Preference-Applied", "wait=5").has("", object{
		"state": "failed", "progress": p.get(accepted.request()).at("progress"), "waiting": nil, "error": object{"code": "no_capacity"},
	})
	stranger.call("GET", "/status/"+accepted.text("id"), "").refused(404, "not_found")
	p.Clock.Step(25 * time.Hour)
	stranger.call("GET", path, "").refused(404, "not_found")
}
