package broker_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestIdenticalProvisionsAtOnceMakeOne(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := platformOn(t, jobstest.On(t, store))
		p.Drain()
		answers := make([]*httptest.ResponseRecorder, 8)
		var calls sync.WaitGroup
		for i := range answers {
			answers[i] = httptest.NewRecorder()
			calls.Go(func() { p.handler.ServeHTTP(answers[i], p.request("PUT one"+async, p.body(project))) })
		}
		calls.Wait()
		begun := p.send("PUT one"+async, p.body(project))
		for _, w := range answers {
			if w.Code != http.StatusAccepted || w.Body.String() != begun.Body.String() {
				t.Errorf("%d %s, beside %s", w.Code, w.Body, begun.Body)
			}
		}
		p.Restart()
		p.mount()
		if p.finish("one", begun).has("state", "succeeded"); p.Cloud.Census()["project"] != 1 {
			t.Error(p.Cloud.Census())
		}
	})
}

func TestEachTeamHasItsOwnIDsAndLimits(t *testing.T) {
	p := newPlatform(t)
	theirs := p.send("PUT one"+async, p.body(project)).want(http.StatusAccepted)
	_, p.token = p.Token(t, p.Team(t, "red"), models.Member)
	p.team = "red"
	p.send("GET one/last_operation?operation="+theirs.text("operation"), "").want(http.StatusNotFound)
	p.send("DELETE one"+p.of(project), "").want(http.StatusGone)
	p.send("PUT one"+async, p.body(project)).want(http.StatusUnprocessableEntity, "limit")
	p.send("PUT one", p.body(bucket)).want(http.StatusCreated, "/teams/red/")
	p.send("GET one/last_operation?operation="+theirs.text("operation"), "").want(http.StatusBadRequest)
}

func TestAPersonMayChangeOrDeleteAnInstance(t *testing.T) {
	p := newPlatform(t)
	name := p.send("PUT one", p.body(bucket)).environment()
	edited := intake.Item{Name: name, Description: "Invoices", Labels: map[string]string{"cost": "sales"}, Spec: &spec.Environment{
		Blueprint: "bucket", Parameters: spec.Values{"quota_gb": 5}, Overrides: spec.Values{"store": object{"allowed_regions": []any{"RegionOne"}}},
	}}
	edit := p.Apply(edited)
	p.send("PATCH one", p.body(bucket)).refused("ConcurrencyError")
	p.Succeed(edit)
	p.send("PATCH one", p.body("bucket", `"parameters": {"public": true}`)).want(http.StatusOK)
	p.send("GET one", "").has("parameters", "map[public:true quota_gb:5]")
	r := p.Resource(name)
	if r.Description != edited.Description || !maps.Equal(r.Labels, edited.Labels) || r.Spec.(*spec.Environment).Overrides == nil {
		t.Errorf("the update has undone the edit: %+v", r)
	}

	// A namesake is not the instance, however like it is.
	p.Succeed(p.Delete(name))
	p.Succeed(p.Apply(intake.Item{Name: name, Description: r.Description, Spec: r.Spec}))
	p.send("GET one", "").want(http.StatusNotFound)
	p.send("GET one/last_operation", "").want(http.StatusNotFound)
	p.send("DELETE one"+p.of(bucket), "").want(http.StatusGone)
	if p.send("PUT one", p.body(bucket)).want(http.StatusCreated).environment() == name {
		t.Error("it has taken a person's environment")
	}
}

func TestAnInstanceOutlivesItsBlueprint(t *testing.T) {
	p := newPlatform(t)
	p.offer("files", "gb: {type: integer}", "")
	body := p.body("files/default")
	p.send("PUT one", body).want(http.StatusCreated)
	p.send("PUT "+app, body).want(http.StatusCreated)

	p.offer("other", "gb: {type: integer}", "")
	p.send("PUT two", body).want(http.StatusBadRequest, "no service")
	p.send("PUT one", body).want(http.StatusOK)
	p.send("GET one", "").want(http.StatusOK).has("plan_id", p.ids["files/default"])
	p.send("GET "+app, "").want(http.StatusOK)
	p.send("DELETE "+app+p.syncOf("files/default"), "").want(http.StatusOK)
	p.finish("one", p.send("DELETE one"+p.of("files/default"), "")).has("state", "succeeded")
	p.wantNothingLeft()
}
