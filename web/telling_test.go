package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
)

// The tests' portal has no sender, so nothing is connected to.
func TestAnOwnerManagesAWebhook(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.actor.Roles[b.Default.ID] = models.Owner
	refused := b.get(defaultTeam+"/webhooks").submit("url", "http://10.0.0.1/", "name", "<b>chat", "events", "pool.*").
		is(http.StatusUnprocessableEntity).says("new", "private address")
	refused.submit("url", "https://hooks.invalid/hunter2").says("secret", "whsec_").omits("hunter2", "<b>")

	route := b.routeOf(b.get(defaultTeam+"/webhooks").says("webhook-list", "<b>chat", "pool.*").each("webhook-list", "href")[0])
	do := func(intent string, values url.Values) *shown {
		return b.send(http.MethodPost, route+"?intent="+intent, values)
	}
	do("save", b.get(route).omits("whsec_").values()).says("webhook-head", "<b>chat", "https://hooks.invalid")
	do("test", nil).lists("deliveries", "data-state", "pending").says("deliveries", "webhook.test")
	do("off", nil).lists("deliveries", "data-state", "failed")
	do("on", nil)
	do("resend-failed", nil).lists("deliveries", "data-state", "pending")
	do("rotate", nil).says("secret", "whsec_")
	do("delete", nil).says("webhook-list", "no webhooks")
}

func TestAPersonChoosesTheirMail(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	page := b.get("/account/mail").says("mail", "sends no mail yet").omits("approval_wanted")
	page = page.submit("email", "ada@example.org, eve@example.org", "request_succeeded", "").is(http.StatusUnprocessableEntity).says("mail", "must be one address")
	saved := page.submit("email", " ada@example.org").says("mail", "saved").values()
	if got := saved.Encode(); got != "email=ada%40example.org&lease_ending=on&request_failed=on" {
		t.Errorf("saved %s", got)
	}
}

func TestAnAdminSeesThatMailFails(t *testing.T) {
	b := openConsole(t)
	b.get("/admin/mail").says("mails", "--smtp-server")
	if err := b.StartMail(t.Context()); err != nil {
		t.Fatal(err)
	}
	b.get("/admin/mail").submit().is(http.StatusConflict).says("main", "no e-mail address")
	b.get("/account/mail").submit("email", "ada@example.org")
	b.get("/admin/mail").submit().lists("mails", "data-state", "pending")
	b.MustWrite(t, func(tx *models.Tx) error {
		mail, err := tx.DueMail()
		if err != nil {
			return err
		}
		return tx.RecordMail(mail, "535 wrong password", false)
	})
	b.get("/admin/mail").lists("mails", "data-state", "failed")
	b.get("/admin/health").says("health", "535 wrong password")
}

func TestTheAuditPageKeepsItsFiltersInItsAddress(t *testing.T) {
	b := openConsole(t)
	b.get("/admin/audit?type=user&q=ada").lists("audit", "data-type", "user.created").lists("export", "value", "ada", "user", "csv", "jsonl")
	b.get("/admin/audit?from=yesterday&address=here&team=nobody").is(http.StatusUnprocessableEntity).
		says("filters", "must be a date", "must be an IP address", "no team named")
	if file := b.get("/admin/audit/export?type=user&format=csv").is(http.StatusOK).html; strings.Count(file, "\n") != 2 || !strings.Contains(file, "Made the account ada") {
		t.Errorf("exported %s", file)
	}
}
