package api_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestAResourceReadsBack(t *testing.T) {
	p := newPortal(t)
	request := p.call("PUT", resources+"/data", volume).is(202).text("id")
	p.get(resources+"/data").has("", object{
		"name": "data", "kind": "volume", "spec": object{"size_gb": 1.0}, "description": "", "labels": object{},
		"cloud": "simcloud", "region": "RegionOne", "import": nil, "identity": nil, "parent": nil, "placement": nil, "upgrade": nil,
		"id": p.Resource("data").ID, "team": "default", "owner": "admin", "created_at": "2030-01-01T12:00:00Z", "generation": 1.0,
		"expires_at": nil, "lease": nil, "locked": false, "lock": nil, "held_request": nil,
		"state": "pending", "waiting": nil, "error": nil, "drift": []any{}, "outputs": object{}, "last_request": request,
		"objects": []any{object{"key": "volume", "type": "volume", "id": nil, "state": "pending"}},
	})
	p.Settle()
	ready := p.get(resources + "/data")
	ready.has("state", "ready").has("objects.0.id", ready.text("outputs.volume_id"))
	p.call("GET", resources+"/other", "").refused(404, "resource_not_found")
	p.call("GET", "/teams/other/resources/data", "").refused(404, "not_found")
}

func TestWhatIsReadBackAppliesAgainAndChangesNothing(t *testing.T) {
	p := newPortal(t)
	p.build()
	var all []string
	for _, name := range []string{"net", "data", "web"} {
		read := p.get(resources + "/" + name).Body.String()
		p.call("PUT", resources+"/"+name, read).is(200).has("resources.0.change", "none")
		all = append(all, read)
	}
	p.call("POST", requests, strings.Join(all, "")).is(200).has("resources.*.change", []any{"none", "none", "none"})
}

func TestViewersGetNoUserData(t *testing.T) {
	p := newPortal(t)
	request := p.build()
	p.as(models.Member).get(resources+"/web").has("spec.user_data", "password: hunter2")
	for _, path := range []string{resources, resources + "/web", requests, request, "/events"} {
		p.as(models.Viewer).get(path).lacks("hunter2")
	}
	p.as(models.Viewer).get(resources+"?q=hunter2").has("items", []any{})
}

func TestPreconditions(t *testing.T) {
	p := newPortal(t)
	const path, larger = resources + "/data", `{"kind": "volume", "spec": {"size_gb": 2}}`
	p.call("PUT", path, volume, "If-Match: *").refused(412, "precondition_failed")
	p.call("PUT", path, volume, "If-None-Match: *").is(202)
	p.call("PUT", path, larger, "If-None-Match: *").refused(412, "precondition_failed")
	p.call("POST", requests, environment, "If-None-Match: *").refused(412, "precondition_failed")

	first := p.get(path).Header().Get("ETag")
	p.Settle()
	p.call("PUT", path, larger, "If-Match: "+first).is(202).has("resources.0.change", "update")
	p.call("PUT", path, larger, "If-Match: "+first).refused(412, "precondition_failed")
	p.call("DELETE", path, "", "If-Match: "+first).refused(412, "precondition_failed")
	p.call("DELETE", path, "", "If-Match: "+p.get(path).Header().Get("ETag")).is(202)
}

func TestPutTakesOnlyItsOwnResource(t *testing.T) {
	p := newPortal(t)
	p.call("PUT", resources+"/data", `{kind: volume, name: other, spec: {size_gb: 1}}`).refused(422, "invalid", "name")
	p.call("PUT", resources+"/data", `{kind: volume, action: delete, spec: {size_gb: 1}}`).refused(422, "invalid", "action")
	p.call("PUT", resources+"/data", environment).refused(422, "invalid", "resources", "kind")
	p.call("PUT", resources+"/My_Data", volume).refused(422, "invalid", "name")
}

func TestReplacingNeedsLeave(t *testing.T) {
	p := newPortal(t)
	p.build()
	changed := strings.Replace(p.get(resources+"/web").Body.String(), "debian-12", "ubuntu-24.04", 1)
	p.call("PUT", resources+"/web", changed).refused(409, "destructive_change", "spec")
	p.call("PUT", resources+"/web", `{"allow_replace": true, `+changed[1:]).is(202).has("resources.0.change", "replace")
}

func TestDelete(t *testing.T) {
	p := newPortal(t)
	p.build()
	p.call("DELETE", resources+"/net", "").refused(409, "in_use", "web")
	p.call("DELETE", resources+"/net?cascade=true&dry_run=true", "").is(200).has("resources.*.name", []any{"net", "web"})
	p.get(resources).has("items.*.state", []any{"ready", "ready", "ready"})

	request := p.call("DELETE", resources+"/net?cascade=true&keep=false", "").is(202).has("action", "delete").request()
	p.Settle()
	p.get(request).has("state", "succeeded")
	p.call("GET", resources+"/web", "").refused(404, "resource_not_found")
	if gone := p.call("DELETE", resources+"/web", "").is(204); gone.Body.Len() > 0 {
		t.Errorf("a 204 has the body %s", gone.Body)
	}
	p.call("DELETE", resources+"/web?dry_run=true", "").is(200).has("resources.0.change", "none")
	p.call("DELETE", "/teams/other/resources/web", "").refused(404, "not_found")
}

func TestFilters(t *testing.T) {
	p := newPortal(t)
	p.build()
	p.call("PUT", resources+"/new", volume).is(202)
	for query, want := range map[string][]any{
		"":                           {"data", "net", "new", "web"},
		"kind=&state=&q=&cursor=":    {"data", "net", "new", "web"},
		"kind=volume":                {"data", "new"},
		"kind=volume&state=ready":    {"data"},
		"state=failed,pending":       {"new"},
		"state=failed&state=pending": {"new"},
		"label=tier":                 {"data", "web"},
		"label=tier&label=tier=db":   {"data"},
		"q=SHOP+front":               {"web"},
		"q=%25":                      {},
	} {
		p.get(resources+"?"+query).has("items.*.name", want)
	}
	for query, location := range map[string]string{
		"kind=vm": "kind", "state=active": "state", "label==db": "label", "label=tier:db": "label", "labels=tier": "labels",
		"limit=0": "limit", "limit=ten": "limit", "cursor=%21": "cursor",
	} {
		p.call("GET", resources+"?"+query, "").refused(422, "invalid", location)
	}
}

func TestPaging(t *testing.T) {
	p := newPortal(t)
	p.build()
	first := p.get(resources+"?limit=2").has("items.*.name", []any{"data", "net"})
	p.get(resources+"?limit=2&cursor="+first.text("next")).has("items.*.name", []any{"web"}).has("next", nil)
	p.get(resources+"?limit=100000").has("next", nil)
}
