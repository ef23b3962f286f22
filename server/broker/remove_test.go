package broker_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"
)

func TestSpecDeprovisioning(t *testing.T) {
	p := newPlatform(t)
	p.provide("one", project)
	var begun reply
	p.step("MUST answer 400 without service_id and plan_id", func(*testing.T) {
		for _, query := range []string{async, async + "&service_id=" + p.ids["project"], async + "&plan_id=" + p.ids[project], p.of(bucket)} {
			p.send("DELETE one"+query, "").want(http.StatusBadRequest)
		}
	})
	p.step("MUST answer 410 if there is no such instance", func(*testing.T) { p.send("DELETE none"+p.of(project), "").want(http.StatusGone) })
	p.step("MUST answer 422 AsyncRequired if it cannot finish at once", func(*testing.T) { p.send("DELETE one"+p.syncOf(project), "").refused("AsyncRequired") })
	p.step("tells of a failure, and is not taken back by an update that changes nothing", func(*testing.T) {
		p.send("PUT one/service_bindings/forgotten", p.body(project)).want(http.StatusCreated)
		p.refuseNext(http.MethodDelete, "/networks/")
		p.finish("one", p.send("DELETE one"+p.of(project), "")).has("state", "failed").has("instance_usable", "false").has("update_repeatable", "")
		p.send("PATCH one"+async, p.body(project)).want(http.StatusUnprocessableEntity, "Delete it again")
	})
	p.step("MUST answer 202 while it works, and a repeat with the same operation", func(*testing.T) {
		begun = p.send("DELETE one"+p.of(project), "").want(http.StatusAccepted)
		p.send("DELETE one"+p.of(project), "").want(http.StatusAccepted).has("operation", begun.text("operation"))
		p.send("PUT one"+async, p.body(project)).refused("ConcurrencyError")
	})
	p.step("MUST delete all that it has made", func(*testing.T) {
		p.finish("one", begun).has("state", "succeeded")
		p.wantNothingLeft()
		p.send("GET one/last_operation", "").has("state", "succeeded")
		p.send("GET one", "").want(http.StatusNotFound)
		p.send("DELETE one"+p.of(project), "").want(http.StatusGone)
		p.send("DELETE one/service_bindings/forgotten"+p.of(project), "").want(http.StatusGone)
	})
	p.step("MUST halt a provision, and delete what that has made", func(t *testing.T) {
		provision := p.send("PUT one"+async, p.body(workstation, debian))
		p.poll("one", begun).has("state", "succeeded")
		p.send("GET one/last_operation", "").has("state", "in progress")
		if p.WorkSome(8); len(p.Cloud.Census()) == 0 {
			t.Fatal("nothing has been made")
		}
		p.finish("one", p.send("DELETE one"+p.of(workstation), "")).has("state", "succeeded")
		p.poll("one", provision).has("state", "failed")
		p.wantNothingLeft()
	})
	p.step("cleans up after a failed provision", func(*testing.T) {
		p.refuseNext(http.MethodPost, "/subnets")
		p.finish("two", p.send("PUT two"+async, p.body(project))).has("state", "failed")
		p.send("PUT two/service_bindings/app", p.body(project)).want(http.StatusUnprocessableEntity, "has failed")
		p.finish("two", p.send("DELETE two"+p.of(project), "")).has("state", "succeeded")
		p.wantNothingLeft()
	})
	p.step("MUST answer 200 if it has finished", func(*testing.T) {
		p.send("PUT three", p.body(bucket)).want(http.StatusCreated)
		p.send("DELETE three"+p.syncOf(bucket), "").want(http.StatusOK, "{}")
		p.wantNothingLeft()
	})
	p.step("the same service needs polling once it has been made in the cloud", func(*testing.T) {
		p.send("PUT four", p.body(bucket)).want(http.StatusCreated)
		p.send("PUT four/service_bindings/app", p.body(bucket)).want(http.StatusCreated)
		p.send("DELETE four"+p.syncOf(bucket), "").refused("AsyncRequired")
	})
}

func TestABucketThatIsNotEmptyCanStillBeDeprovisioned(t *testing.T) {
	p := newPlatform(t)
	p.send("PUT one", p.body(bucket)).want(http.StatusCreated)
	container, err := url.Parse(p.send("PUT "+app, p.body(bucket)).want(http.StatusCreated).text("credentials.url"))
	if err != nil {
		t.Fatal(err)
	}
	p.Outside(http.MethodPut, container.Path+"/invoice", "")
	p.send("DELETE "+app+p.syncOf(bucket), "").want(http.StatusOK)
	begun := p.send("DELETE one"+p.of(bucket), "").want(http.StatusAccepted)
	p.RunFor(time.Minute)
	p.expire(p.requestOf(begun))
	p.poll("one", begun).has("state", "failed").want(http.StatusOK, "purge_on_delete")

	p.send("PATCH one"+async, p.body(bucket, `"parameters": {"purge_on_delete": true}`)).want(http.StatusOK)
	p.finish("one", p.send("DELETE one"+p.of(bucket), "")).has("state", "succeeded")
	p.wantNothingLeft()
}
