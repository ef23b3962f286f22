package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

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

func (p *portal) secretOf(name, field string) string {
	p.tb.Helper()
	var credentials object
	p.api(http.MethodGet, "/teams/default/resources/"+name+"/credentials", "", &credentials)
	return credentials[field].(string)
}

func (p *portal) remove(name string) {
	p.tb.Helper()
	var deletion request
	p.api(http.MethodDelete, "/teams/default/resources/"+name, "", &deletion)
	p.succeed(deletion)
}

// dropNet deletes the network, and with it all that these tests make.
func (p *portal) dropNet() request {
	p.tb.Helper()
	var accepted request
	p.api(http.MethodDelete, "/teams/default/resources/net?cascade=true", "", &accepted)
	return accepted
}
