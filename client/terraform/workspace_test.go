package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/provider"
)

// workspace is a folder that OpenTofu runs in, as a member of a team.
type workspace struct {
	t    *testing.T
	dir  string
	team client.Team
	env  []string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	if portal == nil && os.Getenv("CI") != "" {
		t.Fatal("needs OpenTofu: put tofu on PATH")
	} else if portal == nil {
		t.Skip("needs OpenTofu: put tofu on PATH")
	}
	t.Parallel()
	team := "team-" + strings.ToLower(rand.Text()[:8])
	api(t, http.MethodPost, "/teams", fmt.Sprintf(`{"name": %q}`, team))
	api(t, http.MethodPatch, "/teams/"+team, `{"limits": {"identities": 2}}`)
	var made struct{ Token string }
	must(t, json.Unmarshal(api(t, http.MethodPost, "/teams/"+team+"/tokens", `{"name": "tofu", "role": "member"}`), &made))
	return &workspace{t, t.TempDir(), portal.Team(team), []string{"SLIPWAY_URL=" + portal.URL(), "SLIPWAY_TOKEN=" + made.Token}}
}

// elsewhere is another folder, with no state, for the same team.
func (w *workspace) elsewhere() *workspace { return &workspace{w.t, w.t.TempDir(), w.team, w.env} }

func (w *workspace) with(env ...string) *workspace {
	return &workspace{w.t, w.dir, w.team, slices.Concat(w.env, env)}
}

// behind puts a proxy before the portal.
func (w *workspace) behind(proxy func(rw http.ResponseWriter, r *http.Request, portal http.Handler)) *workspace {
	target, err := url.Parse(portal.URL())
	must(w.t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(rw http.ResponseWriter, _ *http.Request, _ error) { rw.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { proxy(rw, r, forward) }))
	w.t.Cleanup(server.Close)
	return w.with("SLIPWAY_URL=" + server.URL)
}

// write sets the configuration, after making the replacements in it: old, new, old, new.
func (w *workspace) write(config string, replacements ...string) *workspace {
	w.t.Helper()
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(config, pair[0]) {
			w.t.Fatalf("the configuration has no %q", pair[0])
		}
		config = strings.Replace(config, pair[0], pair[1], 1)
	}
	header := fmt.Sprintf("terraform {\n required_providers {\n slipway = { source = %q }\n }\n}\n", provider.Address)
	must(w.t, os.WriteFile(filepath.Join(w.dir, "main.tf"), []byte(header+config), 0o600))
	return w
}

// command has a process group of its own, so that its end is also its provider's.
func (w *workspace) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	w.t.Cleanup(cancel)
	tofu := exec.CommandContext(ctx, "tofu", args...)
	tofu.Dir, tofu.SysProcAttr = w.dir, &syscall.SysProcAttr{Setpgid: true}
	tofu.Cancel = func() error { return syscall.Kill(-tofu.Process.Pid, syscall.SIGKILL) }
	tofu.Env = append([]string{
		"HOME=" + w.dir, "TF_CLI_CONFIG_FILE=" + cliConfig, "TF_INPUT=0", "TF_CLI_ARGS=-no-color",
		"TF_CLI_ARGS_apply=-auto-approve", "TF_CLI_ARGS_destroy=-auto-approve", "TF_CLI_ARGS_plan=-detailed-exitcode -consolidate-warnings=false",
		"TF_DISABLE_PLUGIN_TLS=1", // making its keys is much of the time of a run
	}, w.env...)
	return tofu
}

// printed is the output of a run, in one line and with single spaces.
type printed struct {
	t         *testing.T
	text, raw string
}

// The exit codes.
const (
	done    = 0
	failed  = 1
	changes = 2
)

func (w *workspace) tofu(want int, args ...string) printed {
	w.t.Helper()
	tofu := w.command(args...)
	output, err := tofu.CombinedOutput()
	if tofu.ProcessState.ExitCode() != want || regexp.MustCompile(`bug in the provider|problem with the provider|panic:`).Match(output) {
		w.t.Fatalf("tofu %s: %v, and not exit status %d\n%s", strings.Join(args, " "), err, want, output)
	}
	return printed{w.t, strings.Join(strings.Fields(string(output)), " "), string(output)}
}

func (p printed) has(texts ...string) printed {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text, text) {
			p.t.Fatalf("want %q in:\n%s", text, p.raw)
		}
	}
	return p
}

func (p printed) lacks(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.text, text) {
			p.t.Fatalf("want no %q in:\n%s", text, p.raw)
		}
	}
}

type instance struct {
	Status     string
	Attributes struct {
		ID, State   string
		Outputs     map[string]any
		Credentials map[string]string
	}
}

// state has the instances of the state file, by the names of their blocks.
func (w *workspace) state() map[string]instance {
	w.t.Helper()
	var file struct {
		Resources []struct {
			Name      string
			Instances []instance
		}
	}
	if text, _ := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate")); len(text) > 0 {
		must(w.t, json.Unmarshal(text, &file))
	}
	instances := map[string]instance{}
	for _, block := range file.Resources {
		for _, one := range block.Instances {
			instances[block.Name] = one
		}
	}
	return instances
}

func (w *workspace) resource(name string) *client.Resource {
	w.t.Helper()
	found, err := w.team.Resource(w.t.Context(), name)
	must(w.t, err)
	return found
}

func (w *workspace) wantSpec(name, want string) {
	w.t.Helper()
	if got := string(w.resource(name).Spec); got != want {
		w.t.Errorf("%s has the spec\n%s, not\n%s", name, got, want)
	}
}

func (w *workspace) wantEmpty() {
	w.t.Helper()
	left, err := client.Collect(w.team.Resources(w.t.Context(), client.ResourceFilter{}))
	if must(w.t, err); len(left) > 0 || len(w.state()) > 0 {
		w.t.Errorf("%d resources are left in the team, and %d in the state", len(left), len(w.state()))
	}
}

// byHand has somebody else send a request file.
func (w *workspace) byHand(file string) {
	w.t.Helper()
	request, err := w.team.Submit(w.t.Context(), client.Order{Files: []client.File{{Content: []byte(file)}}})
	must(w.t, err)
	_, err = portal.Wait(w.t.Context(), request.ID)
	must(w.t, err)
}
