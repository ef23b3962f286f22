package web_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func (b *tab) keepCookies() {
	jar, _ := cookiejar.New(nil)
	next, site := b.handler, &url.URL{Scheme: "http", Host: "example.com", Path: subPath + "/"}
	b.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, cookie := range jar.Cookies(site) {
			r.AddCookie(cookie)
		}
		next.ServeHTTP(w, r)
		jar.SetCookies(site, (&http.Response{Header: w.Header()}).Cookies())
	})
}

func TestOwnRequestsAreToldOfOnceAndFailuresUntilDismissed(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		b := openTab(t, jobstest.On(t, store))
		b.keepCookies()
		other := b.Team(t, "other")
		b.actor.Roles[other.ID] = models.Member
		ask := func(team, name string) *models.Request {
			request, err := b.Intake.Submit(t.Context(), *b.actor, team, intake.Order{Items: []intake.Item{{Name: name, Spec: &spec.SecurityGroup{}}}})
			if err != nil {
				t.Fatal(err)
			}
			return request
		}
		fail := func(request *models.Request) string {
			b.MustWrite(t, func(tx *models.Tx) error {
				return tx.StopRequest(request, &models.Failure{Code: models.FailureFault, Message: "It broke."}, "")
			})
			return "/requests/" + request.ID
		}
		quiet := func(route string) { t.Helper(); b.get(route).omits(`id="notice"`) }
		quiet("/account")

		first := ask("other", "one")
		b.Succeed(b.Apply(intake.Item{Name: "not-mine", Spec: &spec.SecurityGroup{}}))
		b.get(defaultTeam).says("notice", "Request succeeded", "Create one").lists("notice", "href", subPath+"/requests/"+first.ID)
		quiet(defaultTeam)

		quiet("/requests/" + b.Succeed(ask("default", "watched")).ID)
		quiet(defaultTeam)

		fail(ask("default", "broken"))
		fail(ask("default", "broken-too"))
		watched := fail(ask("default", "read"))
		b.Succeed(ask("default", "fine"))
		b.get(watched).says("notice", "3 requests ended, 2 failed")
		shown := b.get(defaultTeam).says("notice", "2 requests failed", "Create broken")

		fail(ask("other", "late"))
		dismissal := url.Values{"until": shown.each("notice", "value")[:1], "back": {"/account"}}
		b.send(http.MethodPost, "/notices", dismissal).says("notice", "Request failed", "Create late", "It broke.")
		delete(b.actor.Roles, other.ID)
		quiet(defaultTeam)
	})
}
