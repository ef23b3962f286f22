package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

const adminToken = "the-admin-token-of-the-tests"

// portal is `slipway serve` with a data folder of its own.
type portal struct {
	*process
	dir, url  string
	env, args []string
}

// startPortal serves on the cloud or, if that is nil, on the embedded simulator.
func startPortal(tb testing.TB, on *cloud, flags ...string) *portal {
	tb.Helper()
	p := &portal{dir: tb.TempDir(), args: append([]string{"--listen", "127.0.0.1:0", "--admin-token", adminToken}, flags...)}
	if on != nil {
		p.env, p.args = []string{"OS_CLIENT_CONFIG_FILE=" + on.configFile}, append(p.args, "--cloud", on.name)
	}
	p.start(tb)
	return p
}

func (p *portal) start(tb testing.TB) {
	tb.Helper()
	p.process = run(tb, p.dir, p.env, p.args...)
	p.printed(`(Slipway is at) `)
	p.url = "http://" + p.printed(`listening\W+address\W+([\d.:]+)`)
}

func (p *portal) signInLink() string { return p.printed(`(http\S+/sign-in/link\S+)\n`) }

type request struct {
	ID, State string
	Progress  struct{ Done, Total int }
	Waiting   struct{ Reason, Detail string }
	Error     struct{ Code, Message string }
}

func (r request) ended() bool { return r.State != "queued" && r.State != "running" }

type resource struct {
	Name, State, Parent string
	Outputs             outputs
}

// outputs has each value as text, and a list as its items between brackets.
type outputs map[string]string

func (o *outputs) UnmarshalJSON(text []byte) error {
	var values map[string]any
	err := json.Unmarshal(text, &values)
	*o = outputs{}
	for key, value := range values {
		(*o)[key] = fmt.Sprint(value)
	}
	return err
}

// call makes a JSON call that has to succeed, and returns the reply's headers.
func call(tb testing.TB, method, url string, header http.Header, body []byte, reply any) http.Header {
	tb.Helper()
	sent, err := http.NewRequestWithContext(context.Background(), method, url, bytes.NewReader(body))
	must(tb, err)
	sent.Header = header
	answer, err := http.DefaultClient.Do(sent)
	must(tb, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(tb, err)
	if answer.StatusCode >= 300 {
		tb.Fatalf("%s %s: %s: %s", method, url, answer.Status, text)
	}
	if reply != nil {
		must(tb, json.Unmarshal(text, reply))
	}
	return answer.Header
}

func (p *portal) api(method, route, yaml string, reply any, headers ...string) {
	p.tb.Helper()
	header := http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/yaml"}}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		header.Set(name, value)
	}
	call(p.tb, method, p.url+"/api/v1"+route, header, []byte(yaml), reply)
}

func (p *portal) apply(yaml string) (accepted request) {
	p.tb.Helper()
	p.api(http.MethodPost, "/teams/default/requests", yaml, &accepted)
	return accepted
}

func (p *portal) applyEnvironment() request {
	p.tb.Helper()
	file, err := os.ReadFile("testdata/environment.yaml")
	must(p.tb, err)
	return p.apply(string(file))
}

func (p *portal) resource(name string) (found resource) {
	p.tb.Helper()
	p.api(http.MethodGet, "/teams/default/resources/"+name, "", &found)
	return found
}

func (p *portal) deleteAll() request {
	p.tb.Helper()
	var page struct{ Items []resource }
	p.api(http.MethodGet, "/teams/default/resources", "", &page)
	var names []string
	for _, item := range page.Items {
		if item.Parent == "" {
			names = append(names, "{name: "+item.Name+"}")
		}
	}
	return p.apply(fmt.Sprintf("{action: delete, resources: [%s]}", strings.Join(names, ", ")))
}

func (p *portal) reread(r request, headers ...string) (now request) {
	p.tb.Helper()
	p.api(http.MethodGet, "/requests/"+r.ID, "", &now, headers...)
	return now
}

func (p *portal) finish(r request) request {
	p.tb.Helper()
	for giveUp := time.Now().Add(patience); !r.ended(); r = p.reread(r, "Prefer: wait=10") {
		if time.Now().After(giveUp) {
			p.tb.Fatalf("unfinished: %+v", r)
		}
	}
	return r
}

func (p *portal) succeed(r request) {
	p.tb.Helper()
	if r = p.finish(r); r.State != "succeeded" {
		p.tb.Fatalf("the request is %s: %+v", r.State, r.Error)
	}
}
