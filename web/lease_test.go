package web_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestALeaseIsSetExtendedAndLockedOnThePages(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.actor.Admin = true
	press := func(values ...string) *shown {
		form := url.Values{"etag": {b.Resource("web").ETag()}}
		for i := 0; i < len(values); i += 2 {
			form.Set(values[i], values[i+1])
		}
		return b.send(http.MethodPost, defaultTeam+"/resources/web/lease", form)
	}
	b.send(http.MethodPost, defaultTeam+"/settings/leases", url.Values{"default_lease": {"2d"}, "max_lease": {"1d"}}).
		is(http.StatusUnprocessableEntity).says("lease-editor", "more than the maximum")
	b.send(http.MethodPost, defaultTeam+"/settings/leases", url.Values{"default_lease": {"10m"}, "max_lease": {"1d"}}).says("lease-rule", "10m", "1d")
	b.standUp("web", spec.Server{})
	b.get(defaultTeam+"/new/server").says("plan", "Expires").submit("expires_at", "2d").is(http.StatusUnprocessableEntity).says("fold-lease", "at most 1d")

	b.RunFor(11 * time.Minute)
	b.Settle()
	b.get(defaultTeam).lists("ending", "data-resource", "web")
	b.get(defaultTeam+"/resources/web").says("lease-notice", "web has expired", "Extend to").omits("outside Slipway")
	press("intent", "extend", "expires_at", "soon").is(http.StatusUnprocessableEntity).says("lease-end", "is not a time")
	press("intent", "extend").omits("has expired")
	b.Settle()
	press("intent", "lock").says("lease", "Locked by").says("power-web", "Running")
	b.get(defaultTeam + "/resources/net/delete").is(http.StatusConflict)

	b.get(defaultTeam+"/usage").says("usage", "vCPUs, on average in each day", "web")
	b.get(defaultTeam+"/usage?tz=Mars").is(http.StatusUnprocessableEntity).says("usage-form", "is not a time zone")
}
