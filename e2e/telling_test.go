package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// The receiver hangs on the first delivery until the portal is killed. That holds up neither the
// work nor its mail, and the next start sends it again.
func TestMailAndWebhooksOutliveAHangAndAKill(t *testing.T) {
	t.Parallel()
	type post struct {
		header http.Header
		body   []byte
	}
	posts := make(chan post, 10)
	var answering atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if posts <- (post{r.Header, body}); !answering.Load() {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(receiver.Close)
	mail := startMailServer(t)
	p := startPortal(t, nil, append(mail.flags(), "--webhook-allow", "127.0.0.1")...)
	slipway := func(args ...string) string {
		t.Helper()
		command := run(t, p.dir, []string{"SLIPWAY_URL=" + p.url, "SLIPWAY_TOKEN=" + adminToken}, args...)
		if command.wait() != 0 {
			t.Fatalf("slipway %v failed", args)
		}
		return command.output()
	}
	made := strings.Fields(slipway("webhooks", "add", "chat", receiver.URL+"/key-in-the-path", "--events", "request.accepted"))
	verifier, err := standardwebhooks.NewWebhook(made[len(made)-1])
	must(t, err)
	p.setEmail("admin", "admin@example.org")

	asked := p.apply("resources: [{name: web, kind: security_group, spec: {}}]")
	if link := mail.await("admin@example.org", "Succeeded"); link != p.url+"/requests/"+asked.ID {
		t.Errorf("the mail leads to %s", link)
	}
	eventually(t, "the mail is recorded", func() bool {
		var log struct{ Waiting int }
		p.api(http.MethodGet, "/admin/mail", "", &log)
		return log.Waiting == 0 && len(posts) > 0
	})
	p.signal(syscall.SIGKILL)
	logged := p.output()
	answering.Store(true)
	p.start(t)
	eventually(t, "the delivery succeeds", func() bool { return strings.Contains(slipway("webhooks", "log", "chat"), "succeeded") })

	cutOff, again := <-posts, <-posts
	must(t, verifier.Verify(again.body, again.header))
	if id := again.header.Get("Webhook-Id"); id != cutOff.header.Get("Webhook-Id") || string(again.body) != string(cutOff.body) {
		t.Errorf("%s was sent again as %s: %s", cutOff.body, id, again.body)
	}
	if strings.Contains(logged+p.output()+slipway("webhooks"), "key-in-the-path") {
		t.Error("the URL's path was shown")
	}
	if audit := slipway("admin", "audit", "--type", "webhook"); !strings.Contains(audit, "127.0.0.1") || !strings.Contains(audit, "Made the webhook chat") {
		t.Errorf("the audit log says:\n%s", audit)
	}
	slipway(append([]string{"test-mail", "operator@example.org"}, mail.flags()...)...)
	if messages := mail.Messages(); len(messages) != 2 || messages[1].To[0].Address != "operator@example.org" {
		t.Errorf("want one mail about the request and one test, got %+v", messages)
	}
}
