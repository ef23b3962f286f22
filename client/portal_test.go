package client_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/client"
)

const (
	running   = `{"id": "r1", "state": "running"}`
	succeeded = `{"id": "r1", "state": "succeeded"}`
)

type received struct {
	*http.Request
	body string
	at   time.Time
}

// portal gives its answers in turn, and then the last again and again. Its connections are in
// memory, so that it works on synctest's clock.
type portal struct {
	*client.Client
	connections chan net.Conn
	closed      chan struct{}
	closing     sync.Once

	mu    sync.Mutex
	calls []received
	down  bool
}

func newPortal(t *testing.T, answers ...http.HandlerFunc) *portal {
	t.Helper()
	p := &portal{connections: make(chan net.Conn), closed: make(chan struct{})}
	server := &httptest.Server{Listener: p, Config: &http.Server{ReadHeaderTimeout: time.Hour}}
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.mu.Lock()
		answer := answers[min(len(p.calls), len(answers)-1)]
		p.calls = append(p.calls, received{r, string(body), time.Now()})
		p.mu.Unlock()
		answer(w, r)
	})
	server.Start()
	t.Cleanup(server.Close)
	var err error
	p.Client, err = client.New(client.Config{
		URL: "http://portal.test/sub/", Token: "secret\n",
		HTTPClient: &http.Client{Transport: &http.Transport{DialContext: p.dial, DisableKeepAlives: true}},
	})
	must(t, err)
	return p
}

func (p *portal) dial(context.Context, string, string) (net.Conn, error) {
	p.mu.Lock()
	down := p.down
	p.mu.Unlock()
	if down {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: net.ErrClosed}
	}
	near, far := net.Pipe()
	p.connections <- far
	return near, nil
}

func (p *portal) downFor(d time.Duration) {
	set := func(down bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.down = down
	}
	set(true)
	time.AfterFunc(d, func() { set(false) })
}

func (p *portal) Accept() (net.Conn, error) {
	select {
	case conn := <-p.connections:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *portal) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *portal) Addr() net.Addr { return &net.TCPAddr{} }

// answer takes the names and values of its headers after the body.
func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func refusal(status int, body string) http.HandlerFunc {
	return answer(status, body, "Content-Type", "application/problem+json")
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
