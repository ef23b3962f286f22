package api_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/api"
)

func TestEventsComeInPages(t *testing.T) {
	p := newPortal(t)
	before, err := p.Read(t.Context()).LastSeq()
	if err != nil {
		t.Fatal(err)
	}
	request := p.call("PUT", resources+"/data", volume).is(202).text("id")
	path := fmt.Sprint("/events?team=default&limit=1&after=", before)
	first := p.get(path).has("items", []any{object{
		"seq": float64(before + 1), "time": "2030-01-01T12:00:00Z", "type": "request.accepted", "team": "default",
		"actor": "admin", "request": request, "resource": "data", "state": "queued", "message": "Create data",
	}})
	p.get(path+"&cursor="+first.text("next")).has("items.*.type", []any{"resource.pending"}).has("next", nil)
	p.call("GET", "/events?after=-1", "").refused(422, "invalid", "after")
	p.call("GET", "/events?cursor=next", "").refused(422, "invalid", "cursor")
}

func TestEventsStayInTheirTeam(t *testing.T) {
	p := newPortal(t)
	p.Team(t, "blue")
	p.as(models.Viewer).get("/events").has("items.*.team", []any{"default"})
	p.as(models.Viewer).call("GET", "/events?team=blue", "").refused(404, "not_found")
	p.outsider().get("/events").has("items", []any{})
	p.get("/events?team=blue").has("items.*.type", []any{"team.created"})
}

func TestAnUpgradeGoesToTheStream(t *testing.T) {
	p := newPortal(t)
	upgrade := []string{"Connection: keep-alive, Upgrade", "Upgrade: websocket"}
	p.call("GET", "/events?team=default&after=0&clouds=true", "", upgrade...).is(101)
	p.call("GET", "/events?tem=default", "", upgrade...).refused(422, "invalid", "tem")
	p.anonymous().call("GET", "/events", "", upgrade...).refused(401, "unauthorized")
}

func TestAStreamSaysTheSameAsAList(t *testing.T) {
	p := newPortal(t)
	events, _, err := p.Read(t.Context()).Events(models.EventFilter{AllTeams: true, Limit: 1})
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(api.EncodeEvent(events[0], "default"))
	if err != nil {
		t.Fatal(err)
	}
	var streamed any
	if err := json.Unmarshal(encoded, &streamed); err != nil {
		t.Fatal(err)
	}
	p.get("/events").has("items.0", streamed).has("items.0.request", nil)
}

func TestEventsAreFilteredAndWaitedFor(t *testing.T) {
	p := newPortal(t)
	request := p.call("PUT", resources+"/data", volume).is(202).text("id")
	p.call("PUT", resources+"/logs", volume).is(202)
	p.get("/events?request="+request).has("items.*.resource", []any{"data", "data"})
	p.get("/events?last=3").has("items.*.resource", []any{"data", "logs", "logs"}).has("next", nil)
	p.get("/events?resource=data&last=1").has("items.*.type", []any{"resource.pending"})
	p.outsider().get("/events?request="+request).has("items", []any{})
	p.call("GET", "/events?resource=%00", "").refused(422, "invalid", "query")

	held := make(chan reply)
	hold := func(name string) { held <- p.call("GET", "/events?limit=1&resource="+name, "", "Prefer: wait=300") }
	go hold("late")
	go hold("never")
	p.call("PUT", resources+"/late", volume).is(202)
	(<-held).is(200).has("items.*.type", []any{"request.accepted"})
	close(p.stopping)
	(<-held).is(200).has("items", []any{})
}
