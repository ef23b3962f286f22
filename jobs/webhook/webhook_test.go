package webhook

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/infra"
)

var loopback = egress.Guard{netip.MustParsePrefix("127.0.0.1/32")}

// These tests connect only to servers that they have started.
type receiver struct {
	*httptest.Server
	connections atomic.Int32
}

func listen(t *testing.T, handle http.HandlerFunc) *receiver {
	r := &receiver{Server: httptest.NewUnstartedServer(handle)}
	r.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.connections.Add(1)
		}
	}
	r.Start()
	t.Cleanup(r.Close)
	return r
}

func accept(http.ResponseWriter, *http.Request) {}

func send(t *testing.T, guard egress.Guard, url string) models.Attempt {
	sender := NewSender(guard)
	defer sender.Close()
	sender.dialer.Resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go answerWithLoopback(theirs)
		return ours, nil
	}}
	// The example of the specification's reference libraries.
	webhook := &models.Webhook{URL: infra.Secret(url), Secret: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"}
	return sender.Send(t.Context(), webhook, &models.Delivery{ID: "msg_p5jXN8AQM9LWM0D4loKWxJek", Payload: `{"test": 2432232314}`}, time.Unix(1614265330, 0))
}

// answerWithLoopback is a name server, in memory, to which every name is 127.0.0.1.
func answerWithLoopback(conn net.Conn) {
	defer conn.Close()
	var message dnsmessage.Message
	query := make([]byte, 1024)
	if n, err := conn.Read(query); err != nil || message.Unpack(query[2:n]) != nil {
		return
	}
	message.Response, message.Authoritative = true, true
	if question := message.Questions[0]; question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	answer, _ := message.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...)) //nolint:gosec // a short answer
}

func TestItIsSignedAsTheReferenceVectorSays(t *testing.T) {
	r := listen(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		got := strings.Join([]string{
			r.Method, r.RequestURI, user, password, r.Header.Get("Webhook-Id"), r.Header.Get("Webhook-Timestamp"), r.Header.Get("Webhook-Signature"), string(body),
		}, " ")
		const want = `POST /in?key=k ci hunter2 msg_p5jXN8AQM9LWM0D4loKWxJek 1614265330 v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE= {"test": 2432232314}`
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
	if got := send(t, loopback, strings.Replace(r.URL, "//", "//ci:hunter2@", 1)+"/in?key=k"); got.Status != http.StatusOK || got.Problem != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTheGuardJudgesWhatIsConnectedToAndNoProxyIsUsed(t *testing.T) {
	proxy := listen(t, accept)
	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	for _, host := range []string{"127.0.0.1", "[::ffff:127.0.0.1]", "looks-public.test"} {
		r := listen(t, accept)
		url := strings.Replace(r.URL, "127.0.0.1", host, 1)
		if got := send(t, nil, url); !strings.Contains(got.Problem, "loopback address") || strings.Contains(got.Problem, "127.") {
			t.Errorf("%s: got %+v", host, got)
		}
		if got := send(t, loopback, url); got.Problem != "" || r.connections.Load() != 1 {
			t.Errorf("%s, once allowed: got %+v, after %d connections in all", host, got, r.connections.Load())
		}
	}
	if proxy.connections.Load() != 0 {
		t.Error("the environment's proxy was used")
	}
}

func TestNoRedirectIsFollowed(t *testing.T) {
	inner := listen(t, accept)
	for _, status := range []int{301, 302, 303, 307, 308} {
		outer := listen(t, http.RedirectHandler(inner.URL, status).ServeHTTP)
		if got := send(t, loopback, outer.URL); got.Status != status || !strings.Contains(got.Problem, "not followed") || inner.connections.Load() > 0 {
			t.Errorf("got %+v, and %d connections behind it", got, inner.connections.Load())
		}
	}
}

func TestFailuresAreToldInOurOwnWords(t *testing.T) {
	untrusted := httptest.NewTLSServer(http.HandlerFunc(accept))
	defer untrusted.Close()
	other := listen(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "classified banner\r\n")
		_ = conn.Close()
	})
	busy := listen(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "120")
		http.Error(w, "classified", http.StatusTooManyRequests)
	})
	for url, want := range map[string]string{
		untrusted.URL: "certificate", other.URL: "without an HTTP answer", busy.URL: "429 Too Many Requests",
		strings.Replace(busy.URL, "http:", "https:", 1): "does not speak TLS",
	} {
		got := send(t, loopback, url+"/classified")
		if !strings.Contains(got.Problem, want) || strings.Contains(got.Problem, "classified") || (got.RetryAfter == 2*time.Minute) != (url == busy.URL) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
