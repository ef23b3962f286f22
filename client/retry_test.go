package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/slipway-portal/slipway/client"
)

func TestAChangeIsRepeatedWithOneKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silence := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		p := newPortal(t, hangUp, answer(502, ""), answer(503, ""), answer(504, ""), silence,
			answer(202, `{"id"`, "Content-Length", "99"), answer(429, "", "Retry-After", "40"), answer(202, running))
		request, err := p.Team("red").Delete(t.Context(), "web", client.Options{})
		must(t, err)
		want(t, "request", request.ID, "r1")
		key := p.calls[0].Header.Get("Idempotency-Key")
		for _, call := range p.calls {
			want(t, "key", call.Header.Get("Idempotency-Key"), key)
			want(t, "body", call.body, `{"action":"delete","resources":[{"name":"web"}]}`)
		}
		want(t, "pause after 429", p.calls[7].at.Sub(p.calls[6].at), 40*time.Second)

		_, err = p.Team("red").Delete(t.Context(), "web", client.Options{})
		must(t, err)
		if next := p.calls[8].Header.Get("Idempotency-Key"); next == key || key == "" {
			t.Errorf("two changes have the keys %q and %q", key, next)
		}
	})
}

func TestOnlyAPortalThatHasAnsweredIsWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPortal(t, answer(200, running))
		read := func(outage time.Duration) (time.Duration, error) {
			p.downFor(outage)
			start := time.Now()
			_, err := p.Cancel(t.Context(), "r1")
			return time.Since(start), err
		}
		if took, err := read(time.Minute); err == nil || took > 2*time.Second {
			t.Errorf("an unknown address: %v after %v", err, took)
		}
		<-time.After(time.Minute)
		for _, outage := range []time.Duration{time.Second, 4 * time.Minute} {
			if took, err := read(outage); err != nil || took > outage+3*time.Second {
				t.Errorf("an outage of %v: %v after %v", outage, err, took)
			}
		}
		if took, err := read(time.Hour); err == nil || took > 5*time.Minute {
			t.Errorf("an outage with no end: %v after %v", err, took)
		}
	})
}

func TestGivingUpSaysWhetherAChangeMayHaveBeenAccepted(t *testing.T) {
	notHTTP := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, "SSH-2.0-OpenSSH\r\n")
		conn.Close()
	}
	for name, c := range map[string]struct {
		handler      http.HandlerFunc
		http2, doubt bool
	}{
		"nothing listens":          {},
		"another protocol answers": {handler: notHTTP},
		"a proxy has no portal":    {handler: answer(503, "")},
		"it is over its rate":      {handler: refusal(429, `{"code": "rate_limited"}`)},
		"the database is lost":     {handler: refusal(503, `{"code": "unavailable"}`), doubt: true},
		"the connection is closed": {handler: hangUp, doubt: true},
		"the stream is reset":      {handler: hangUp, http2: true, doubt: true},
	} {
		server := httptest.NewUnstartedServer(c.handler)
		server.EnableHTTP2 = c.http2
		server.StartTLS()
		t.Cleanup(server.Close)
		if c.handler == nil {
			server.Client().Transport.(*http.Transport).DialContext = (&portal{down: true}).dial
		}
		impatient, err := client.New(client.Config{URL: server.URL, Token: "t", HTTPClient: server.Client(), Patience: -1})
		must(t, err)
		if _, err := impatient.Retry(t.Context(), "r1"); err == nil || strings.Contains(err.Error(), "may have accepted") != c.doubt {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAWrongURLFailsAtOnce(t *testing.T) {
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	untrusted := httptest.NewUnstartedServer(answer(200, running))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	elsewhere := serve(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for says, url := range map[string]string{
		"answered 404":    serve(http.NotFound),
		"answered 200":    serve(answer(200, "<form>", "Content-Type", "text/html")),
		"is no request":   serve(answer(200, `{"ok": true}`)),
		"redirects to":    serve(answer(307, "", "Location", elsewhere)),
		"certificate":     untrusted.URL,
		"to HTTPS client": strings.Replace(elsewhere, "http", "https", 1),
	} {
		c, err := client.New(client.Config{URL: url, Token: "t", OnRetry: func(cause error, _ time.Duration) { t.Errorf("repeated after %v", cause) }})
		must(t, err)
		if _, err := c.Retry(t.Context(), "r1"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("want an error with %q, got %v", says, err)
		}
	}
	for _, url := range []string{"", "portal.test", "ftp://portal.test", "https://me:secret@portal.test", "https://portal.test?a"} {
		if _, err := client.New(client.Config{URL: url, Token: "t"}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", url, err)
		}
	}
}

func TestWaitAsksAgainAtOnceOnlyAfterAHeldAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held := func(w http.ResponseWriter, r *http.Request) {
			want(t, "Prefer", r.Header.Get("Prefer"), "wait=25")
			select {
			case <-time.After(25 * time.Second):
				answer(200, running, "Retry-After", "1")(w, r)
			case <-r.Context().Done():
			}
		}
		p := newPortal(t, held, answer(200, running, "Retry-After", "2"), answer(200, succeeded),
			answer(200, `{"id": "r2", "state": "failed", "error": {"code": "timeout", "message": "Too slow.", "advice": "Retry."}}`), held)
		start := time.Now()
		_, err := p.Wait(t.Context(), "r1")
		must(t, err)
		want(t, "time", time.Since(start), 27*time.Second)

		request, err := p.Wait(t.Context(), "r2")
		if failure, _ := errors.AsType[*client.Failure](err); failure == nil || failure != request.Error || err.Error() != "Too slow. Retry." {
			t.Errorf("a failed request gave %v", err)
		}

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if request, err = p.Wait(ctx, "r1"); !errors.Is(err, context.DeadlineExceeded) || request.State != client.Running {
			t.Errorf("a wait that was given up gave %v and %v", request, err)
		}
	})
}

func TestWatchGoesOnFromItsLastEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPortal(t, answer(200, `{"items": [{"seq": 4}, {"seq": 7}]}`), hangUp, answer(200, `{"items": []}`),
			answer(200, `{"items": [{"seq": 9}]}`), refusal(401, `{"code": "unauthorized"}`))
		events, err := client.Collect(p.Watch(t.Context(), client.EventFilter{Team: "red", Last: 2}))
		want(t, "events", len(events), 3)
		want(t, "code", client.CodeOf(err), client.CodeUnauthorized)
		for i, query := range []string{"after=0&last=2", "after=7", "after=7", "after=7", "after=9"} {
			want(t, "query", p.calls[i].URL.RawQuery, query+"&team=red")
			want(t, "held", p.calls[i].Header.Get("Prefer") != "", i > 0)
		}
		want(t, "pause after an empty answer", p.calls[3].at.Sub(p.calls[1].at), time.Second)
	})
}
