package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

const files = `
resource "slipway_bucket" "files" {
  name = "files"
  # bucket
}`

func TestANamesakeIsLeftAlone(t *testing.T) {
	w := newWorkspace(t)
	w.write(files).tofu(done, "apply")
	own := w.resource("files")
	const taken = "already has a resource named files"

	// The same token, and the same configuration.
	w.elsewhere().write(files).tofu(failed, "apply").has(taken)
	w.with("TF_WORKSPACE=staging").tofu(failed, "apply").has(taken)
	// To adopt it here would be to adopt what is about to be destroyed.
	w.write(files, "# bucket", "lifecycle {\n create_before_destroy = true\n}").tofu(failed, "apply", "-replace=slipway_bucket.files").has(taken)
	if now := w.resource("files"); now.ETag != own.ETag || now.LastRequest != own.LastRequest {
		t.Fatalf("it has been touched: %+v", now)
	}

	// A namesake is made after the plan, and just as the delete is sent.
	var swapped atomic.Bool
	w.behind(func(rw http.ResponseWriter, r *http.Request, portal http.Handler) {
		if r.Method == http.MethodPost && !r.URL.Query().Has("dry_run") && !swapped.Swap(true) {
			w.byHand(`{action: delete, resources: [{name: files}]}`)
			w.byHand(`resources: [{name: files, kind: bucket}]`)
		}
		portal.ServeHTTP(rw, r)
	}).tofu(done, "destroy")
	if now := w.resource("files"); now.ID == own.ID || now.State != "ready" || len(w.state()) > 0 {
		t.Errorf("the namesake is %+v, and the state has %v", now, w.state())
	}
}

func TestAKilledApplyAdoptsOnlyItsOwnResource(t *testing.T) {
	const taken = "already has a resource named files"
	waits := func(r *http.Request) bool { return strings.HasPrefix(r.Header.Get("Prefer"), "wait=") }
	creates := func(r *http.Request) bool { return r.Method == http.MethodPut }
	for name, test := range map[string]struct {
		// The apply is killed once the portal has served such a call, and before it has the answer.
		at        func(*http.Request) bool
		meanwhile []string
		adopts    bool
	}{
		"while it waits":           {at: waits, adopts: true},
		"before it has the answer": {at: creates, adopts: true},
		"and somebody edits it":    {at: waits, meanwhile: []string{`resources: [{name: files, kind: bucket, spec: {public: true}}]`}},
		"and an identical one takes its place": {at: creates, meanwhile: []string{
			`{action: delete, resources: [{name: files}]}`, `resources: [{name: files, kind: bucket}]`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var killed atomic.Bool
			reached := make(chan struct{})
			w := newWorkspace(t).write(files).behind(func(rw http.ResponseWriter, r *http.Request, portal http.Handler) {
				if !test.at(r) || killed.Swap(true) {
					portal.ServeHTTP(rw, r)
					return
				}
				portal.ServeHTTP(httptest.NewRecorder(), r)
				close(reached)
				<-r.Context().Done()
			})
			apply := w.command("apply")
			must(t, apply.Start())
			ended := make(chan error, 1)
			go func() { ended <- apply.Wait() }()
			select {
			case <-reached:
				must(t, apply.Cancel())
				<-ended
			case err := <-ended:
				t.Fatalf("the apply ended by itself: %v", err)
			}
			for _, file := range test.meanwhile {
				w.byHand(file)
			}

			there := w.resource("files")
			if !test.adopts {
				w.tofu(failed, "apply").has(taken)
			} else if w.tofu(done, "apply").has("files was adopted"); w.state()["files"].Attributes.ID != there.ID {
				t.Errorf("the state has %+v, and not %s", w.state(), there.ID)
			}
			if now := w.resource("files"); now.ETag != there.ETag {
				t.Errorf("it went from %s to %s", there.ETag, now.ETag)
			}
		})
	}
}

func TestOnlyThePortalsWordDropsAResourceFromTheState(t *testing.T) {
	w := newWorkspace(t)
	w.write(files).tofu(done, "apply")
	lost := w.behind(func(rw http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(rw, r) }).with("SLIPWAY_TEAM=" + w.team.Name())
	lost.tofu(failed, "apply", "-refresh-only").has("404", "not as Slipway's API does")
	lost.tofu(failed, "destroy", "-refresh=false").has("Cannot delete files")
	w.with("SLIPWAY_TOKEN=stale", "SLIPWAY_TEAM="+w.team.Name()).tofu(failed, "apply", "-refresh-only").has("Cannot read files")
	// That team does exist, and has no such resource.
	w.with("SLIPWAY_TOKEN="+adminToken, "SLIPWAY_TEAM=default").tofu(failed, "apply", "-refresh-only").has("belongs to the team " + w.team.Name())
	if w.state()["files"].Attributes.ID != w.resource("files").ID {
		t.Errorf("the state has %+v", w.state())
	}
}
