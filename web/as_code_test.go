package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/server/api"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/address"
)

// serveAPI moves the portal to a real port, where its API takes one token. It returns what runs a page's curl command,
// which must succeed unless the words of its refusal are given.
func (b *tab) serveAPI() (runCurl func(p *shown, refusal ...string)) {
	const token = "slipway_test"
	router := gin.New()
	web.Mount(router, web.Deps{Store: b.Store.Store, Intake: b.Intake})
	api.Mount(router, api.Deps{Store: b.Store.Store, Intake: b.Intake})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+token {
			r = r.WithContext(models.WithActor(r.Context(), *b.actor))
		}
		b.handler.ServeHTTP(w, r)
	}))
	b.handler = address.Serve(&url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: subPath}, router)
	server.Start()
	b.t.Cleanup(server.Close)
	return func(p *shown, refusal ...string) {
		b.t.Helper()
		shell := exec.CommandContext(b.t.Context(), "sh")
		shell.Stdin, shell.Dir = strings.NewReader(textIn(p.find("id", "as-curl"))), b.t.TempDir()
		shell.Env = []string{"SLIPWAY_TOKEN=" + token, "PATH=" + os.Getenv("PATH")}
		if output, err := shell.CombinedOutput(); (err != nil) != (refusal != nil) || !strings.Contains(string(output), strings.Join(refusal, "")) {
			b.t.Fatalf("curl: %v\n%s", err, output)
		}
		b.Settle()
	}
}

func TestCurlSendsWhatTheFormWould(t *testing.T) {
	const (
		script = "#!/bin/sh\ncat <<'EOF'\n$HOME `id` $(id) \"a\" 'b' \\n !! é…\nEOF\nEOF2\n"
		note   = `it's "$5": #1 <b> \`
	)
	b := openTab(t, jobstest.New(t))
	runCurl := b.serveAPI()
	form := b.get(newServer).submit("name", "web", "user_data", script, "description", note, "labels", "on=no", "ssh_key", adasKey, "intent", "preview")
	if _, open := attribute(form.find("id", "fold-code"), "open"); open {
		t.Error("the fold is open")
	}
	runCurl(form)
	b.hasSpec("web", &spec.Server{
		Flavor: "m1.small", Image: "debian-12", Network: "private-net", SecurityGroups: []string{"allow-ssh"}, SSHKey: adasKey, PublicIP: true, UserData: script,
	})
	if r := b.Resource("web"); r.Description != note || r.Labels["on"] != "no" {
		t.Errorf("got the description %q and the labels %q", r.Description, r.Labels)
	}

	stale := b.get(editRoute("web")).submit("description", "older", "intent", "preview")
	runCurl(b.get(editRoute("web")).submit("volume_gb", "1", "intent", "preview").says("as-yaml", "if_match: ", "web-data"))
	runCurl(stale, "web has been changed since")

	rebuild := b.get(defaultTeam+"/resources/web/rebuild").says("as-code", "refused without allow_replace")
	runCurl(rebuild.submit("image", "ubuntu-24.04", "allow_replace", valueOf(rebuild, "allow_replace"), "intent", "preview"))
	if got := b.Resource("web").Spec.(*spec.Server).Image; got != "ubuntu-24.04" {
		t.Errorf("after the rebuild, the image is %s", got)
	}
	runCurl(b.get(defaultTeam + "/resources/private-net/delete"))
	b.get(defaultTeam+"/resources/allow-ssh/delete").lists("delete", "data-resource", "allow-ssh")
}

func valueOf(p *shown, name string) string {
	value, _ := attribute(p.find("name", name), "value")
	return value
}

func TestEveryFormsYAMLIsARequestFile(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{})
	for _, kind := range spec.Kinds() {
		route := defaultTeam + "/new/" + string(kind)
		if kind == spec.KindEnvironment {
			route += "?blueprint=workstation"
		}
		form := b.get(route)
		file, err := orderfile.ReadAll([]orderfile.Source{{Data: []byte(textIn(form.find("id", "as-yaml")))}}, orderfile.Imposed{})
		if err != nil || file.Order.Faults != nil || file.Order.Items[0].Spec.Kind() != kind {
			t.Fatalf("%s: read %+v, %v", kind, file, err)
		}
		state, _ := attribute(form.find("id", "plan"), "data-state")
		if _, err := b.Intake.DryRun(t.Context(), *b.actor, "default", file.Order); (err == nil) != (state == "ready") {
			t.Errorf("%s: the form is %s, and its file gets %v", kind, state, err)
		}
	}
}

func TestSecretParametersAreLeftOutOfTheCode(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(defaultTeam+"/new/environment?blueprint=workstation").submit("parameters.user_data", "hunter2", "intent", "preview").
		says("as-yaml", "# The secret parameter user_data is left out")
	if code := textIn(form.find("id", "as-code")); strings.Contains(code, "hunter2") {
		t.Errorf("the secret is in:\n%s", code)
	}
}
