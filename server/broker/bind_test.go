package broker_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const app = "one/service_bindings/app"

func (p *platform) wantCredentials(count int) {
	p.t.Helper()
	if census := p.Cloud.Census(); census["application_credential"] != count+1 { // the identity has its own
		p.t.Errorf("want %d for bindings: %v", count, census)
	}
}

func TestSpecBindingAndUnbinding(t *testing.T) {
	p := newPlatform(t)
	name := p.provide("one", project)
	body := p.body(project, `"bind_resource": {"app_guid": "shop"}`)
	const secret = "credentials.application_credential_secret"
	var begun, fetched reply
	p.step("MUST answer 400 if the body is malformed or lacks a required field", func(*testing.T) {
		for _, body := range []string{
			"", "{}", p.body("project"), p.body(bucket), p.body("project", `"plan_id": "x"`),
			p.body(project, `"parameters": {"for": "net"}`), p.body(project, `"parameters": {"role": "project"}`),
		} {
			p.send("PUT "+app, body).want(http.StatusBadRequest)
		}
		p.send("PUT none/service_bindings/app", body).want(http.StatusNotFound)
	})
	p.step("MUST answer 404 to a fetch or a poll of no binding, and 410 to its delete", func(*testing.T) {
		for _, path := range []string{app, "none/service_bindings/app"} {
			p.send("GET "+path, "").want(http.StatusNotFound)
			p.send("GET "+path+"/last_operation", "").want(http.StatusNotFound)
			p.send("DELETE "+path+p.of(project), "").want(http.StatusGone)
		}
	})
	p.step("MUST answer 202 while it works, and a repeat with the same operation", func(*testing.T) {
		begun = p.send("PUT "+app+async, body).want(http.StatusAccepted)
		p.send("PUT "+app+async, body).want(http.StatusAccepted).has("operation", begun.text("operation"))
	})
	p.step("MUST answer 200 to a poll, 400 to a malformed one, and 404 to a fetch meanwhile", func(*testing.T) {
		p.poll(app, begun).has("state", "in progress")
		p.send("GET "+app+"/last_operation?operation=", "").want(http.StatusBadRequest)
		p.send("GET one/last_operation", "").has("state", "succeeded")
		p.send("GET "+app, "").want(http.StatusNotFound)
	})
	p.step("MUST serve the credentials as soon as a poll has succeeded", func(t *testing.T) {
		p.finish(app, begun).has("state", "succeeded")
		fetched = p.send("GET "+app, "").want(http.StatusOK).has("parameters.for", "project").has("credentials.outputs.network", name+"-net")
		if fetched.text(secret) == "" {
			t.Error(fetched.Body)
		}
		p.send("PUT "+app, body).want(http.StatusOK).has(secret, fetched.text(secret))
	})
	p.step("MUST answer 409 to other attributes", func(*testing.T) {
		p.send("PUT "+app, p.body(project, `"app_guid": "other"`)).want(http.StatusConflict)
	})
	p.step("MUST answer 201, with credentials, if it has finished", func(t *testing.T) {
		if got := p.send("PUT "+app+"2", body).want(http.StatusCreated).text(secret); got == "" || got == fetched.text(secret) {
			t.Errorf("the secret is %q", got)
		}
		p.wantCredentials(2)
	})
	p.step("MUST answer 400 to an unbind without service_id and plan_id", func(*testing.T) { p.send("DELETE "+app+async, "").want(http.StatusBadRequest) })
	p.step("MUST answer 200 to an unbind that has finished, and delete the credential", func(*testing.T) {
		p.send("DELETE "+app+"2"+p.syncOf(project), "").want(http.StatusOK, "{}")
		p.wantCredentials(1)
	})
	p.step("MUST answer 202 while it unbinds, and a repeat with the same operation", func(*testing.T) {
		begun = p.send("DELETE "+app+p.of(project), "").want(http.StatusAccepted)
		p.send("DELETE "+app+p.of(project), "").want(http.StatusAccepted).has("operation", begun.text("operation"))
		p.send("PUT "+app+async, body).refused("ConcurrencyError")
		p.finish(app, begun).has("state", "succeeded")
		p.send("GET "+app, "").want(http.StatusNotFound)
		p.send("DELETE "+app+p.of(project), "").want(http.StatusGone)
	})
	p.step("MUST halt a bind that is unbound", func(*testing.T) {
		begun = p.send("PUT "+app+async, body).want(http.StatusAccepted)
		p.WorkSome(1)
		p.send("DELETE "+app+p.syncOf(project), "").want(http.StatusOK)
		p.poll(app, begun).has("state", "failed")
		p.wantCredentials(0)
	})
}

func TestABindThatCannotBeWaitedForLeaksAndDoublesNothing(t *testing.T) {
	p := newPlatform(t)
	p.provide("one", project)
	sicken := func() (heal func()) {
		return p.Cloud.Inject(simcloud.Fault{Path: "application_credentials", Status: http.StatusTooManyRequests})
	}
	p.step("a repeat joins it", func(*testing.T) {
		heal := sicken()
		p.send("PUT "+app, p.body(project)).want(http.StatusServiceUnavailable, "0 of 1 steps")
		heal()
		p.send("PUT "+app, p.body(project)).want(http.StatusOK, "application_credential_secret")
		p.wantCredentials(1)
	})
	p.step("so does that of an unbind", func(*testing.T) {
		heal := sicken()
		p.send("DELETE "+app+p.syncOf(project), "").want(http.StatusServiceUnavailable)
		heal()
		p.send("DELETE "+app+p.syncOf(project), "").want(http.StatusOK)
	})
	p.step("orphan mitigation overtakes it", func(*testing.T) {
		heal := sicken()
		p.send("PUT "+app, p.body(project)).want(http.StatusServiceUnavailable)
		heal()
		p.send("DELETE "+app+p.syncOf(project), "").want(http.StatusOK)
		p.Settle()
		p.wantCredentials(0)
	})
	p.step("a failure is a 5xx in the cloud's words, and a repeat tries again", func(*testing.T) {
		p.refuseNext(http.MethodPost, "application_credentials")
		p.send("PUT "+app, p.body(project)).want(http.StatusBadGateway, "Not today.")
		p.send("PUT "+app, p.body(project)).want(http.StatusCreated)
		p.wantCredentials(1)
	})
}

func TestSpecBindingWhatIsDeferred(t *testing.T) {
	p := newPlatform(t)
	p.Offer("data", `
title: Data
description: Data.
parameters: {type: object, properties: {database: {type: boolean, default: true}}}
resources:
  - {name: net, kind: network, spec: {cidr: 10.0.0.0/24}}
  - {name: db, kind: database, when: "${parameters.database}", spec: {flavor: m1.small, size_gb: 1, network: net, binding: wait_for_first_consumer}}
  - {name: files, kind: bucket, spec: {binding: wait_for_first_consumer}}
outputs: {host: "${resources.db.host}"}
bind: [db, files]`)
	p.mount()
	p.provide("one", "data/default")
	body, forFiles := p.body("data/default"), p.body("data/default", `"parameters": {"for": "files"}`)
	p.step("MUST answer 422 AsyncRequired if a database has to be built", func(*testing.T) {
		p.send("PUT "+app, body).refused("AsyncRequired")
		begun := p.send("PUT "+app+async, body)
		p.send("PUT "+app, body).refused("AsyncRequired")
		p.send("PUT "+app+"2", body).refused("AsyncRequired")
		p.send("PUT "+app+async, forFiles).want(http.StatusConflict)
		p.finish(app, begun).has("state", "succeeded")
	})
	p.step("waits for a database that is there, and for a bucket that is not", func(t *testing.T) {
		got := p.send("PUT "+app+"2", body).want(http.StatusCreated, "password")
		if got.has("credentials.outputs.host", got.text("credentials.host")); got.text("credentials.host") == "" {
			t.Error(got.Body)
		}
		p.send("PUT "+app+"3", forFiles).want(http.StatusCreated, "temp_url_key")
		p.send("PUT "+app+"4", forFiles).want(http.StatusBadRequest, "a bucket can have only")
	})
	p.step("picks among what the instance has", func(*testing.T) {
		p.provide("two", "data/default", `"parameters": {"database": false}`)
		p.send("PUT two/service_bindings/app", p.body("data/default", `"parameters": {"for": "db"}`)).want(http.StatusBadRequest, "without db")
		p.send("PUT two/service_bindings/app", body).want(http.StatusCreated, "temp_url_key")
	})
}
