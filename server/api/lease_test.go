package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
)

func TestALeaseAndALockThroughTheAPI(t *testing.T) {
	p := newPortal(t)
	const actions = resources + "/data/actions"
	p.call("PATCH", team, `{"default_lease": "soon", "max_lease": "0s"}`).refused(422, "invalid", "default_lease", "max_lease")
	p.call("PATCH", team, `{"default_lease": "7d", "max_lease": "720h"}`).is(200).has("max_lease", "30d")
	p.call("PATCH", team, `{"max_lease": null}`).is(200).has("max_lease", nil).has("default_lease", "7d")

	p.make("data", `{"kind": "volume", "expires_at": "2030-01-03T13:00:00+01:00", "spec": {"size_gb": 1}}`)
	read := p.get(resources+"/data").has("expires_at", "2030-01-03T12:00:00Z").has("lease.state", "active").Body.String()
	p.as(models.Viewer).call("POST", actions, `{"action": "extend"}`).refused(403, "forbidden")
	p.call("POST", actions, `{"action": "extend", "expires_at": "2020-01-01"}`).refused(422, "invalid", "expires_at")
	for range 2 {
		p.as(models.Member).call("POST", actions, `{"action": "extend"}`, "Idempotency-Key: once").is(200)
	}
	p.call("PUT", resources+"/data", read).is(200)
	p.get(resources+"/data").has("expires_at", "2030-01-10T12:00:00Z")

	p.call("POST", actions, `{"action": "lock"}`).is(200)
	p.get(resources+"/data").has("locked", true).has("lock.by", "admin")
	p.call("DELETE", resources+"/data", "").is(409).has("code", "locked")
}

func TestUsageThroughTheAPI(t *testing.T) {
	p := newPortal(t)
	p.make("a", volume)
	p.make("b", volume)
	p.Clock.Step(72 * time.Hour)
	const day = team + "/usage?from=2030-01-02&to=2030-01-02"
	p.get(day).has("total.hours.volume_gb", 48.0).has("items.23.hours.volume_gb", 2.0).has("currency", nil)
	next := p.get(day+"&by=resource&limit=1").has("items.0.resource", "a").text("next")
	p.get(day+"&by=resource&limit=1&cursor="+next).has("items.0.resource", "b").has("next", nil)
	if file := p.get(day + "&by=team&format=csv").Body.String(); !strings.HasSuffix(file, ",default,0,0,0,48,0,0,0\n") {
		t.Errorf("the CSV is %q", file)
	}
	p.call("GET", team+"/usage?from=yesterday&tz=Mars", "").refused(422, "invalid", "tz", "from")
}
