package live

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/web/address"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a hub behind a server, with the teams red and blue.
type rig struct {
	storetest.Store
	red, blue *models.Team
	url       string
	stop      func()
	encoded   atomic.Int64
	// left gets a value whenever the hub is done with a request.
	left chan struct{}
}

var admin = bearer("operator")

func bearer(token string) http.Header  { return http.Header{"Authorization": {"Bearer " + token}} }
func cookie(secret string) http.Header { return http.Header{"Cookie": {"slipway=" + secret}} }

func newRig(tb testing.TB, store storetest.Store, tune ...func(*Hub)) *rig {
	tb.Helper()
	r := &rig{Store: store, red: store.Team(tb, "red"), blue: store.Team(tb, "blue"), left: make(chan struct{}, 10_000)}
	a := auth.New(store.Store, auth.Options{AdminToken: "operator"})
	if _, err := a.Bootstrap(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	hub := New(store.Store, a.Identify, func(event models.Event, teamName string) any {
		r.encoded.Add(1)
		event.TeamID = teamName
		return event
	}, slog.New(slog.NewTextHandler(tb.Output(), nil)))
	for _, change := range tune {
		change(hub)
	}
	server := httptest.NewServer(address.Serve(nil, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		hub.ServeHTTP(w, request)
		r.left <- struct{}{}
	})))
	r.url = "ws" + strings.TrimPrefix(server.URL, "http") + "/api/v1/events?"
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := hub.Run(ctx); err != nil {
			tb.Error(err)
		}
	})
	r.stop = func() { cancel(); running.Wait() }
	tb.Cleanup(func() { r.stop(); server.Close() })
	return r
}

// emit commits one event for each message.
func (r *rig) emit(tb testing.TB, team *models.Team, messages ...string) {
	tb.Helper()
	r.MustWrite(tb, func(tx *models.Tx) error {
		for _, message := range messages {
			tx.Emit(models.Event{Type: "test", TeamID: team.ID, Message: message})
		}
		return nil
	})
}

type client struct{ *websocket.Conn }

func (r *rig) dial(tb testing.TB, query string, header http.Header) client {
	tb.Helper()
	conn, response, err := websocket.DefaultDialer.Dial(r.url+query, header)
	if err != nil {
		tb.Fatal(err)
	}
	_ = response.Body.Close()
	tb.Cleanup(func() { _ = conn.Close() })
	return client{conn}
}

func (c client) next() (event models.Event, err error) {
	if err = c.SetReadDeadline(time.Now().Add(time.Minute)); err == nil {
		err = c.ReadJSON(&event)
	}
	return event, err
}

// want reads the next events, which must have exactly these messages.
func (c client) want(tb testing.TB, messages ...string) {
	tb.Helper()
	for _, want := range messages {
		if got, err := c.next(); got.Message != want || err != nil {
			tb.Fatalf("got %.80q, %v; want %.80q", got.Message, err, want)
		}
	}
}

func (c client) wantClosed(tb testing.TB, code int) {
	tb.Helper()
	if got, err := c.next(); !websocket.IsCloseError(err, code) {
		tb.Fatalf("got %q, %v; want close code %d", got.Message, err, code)
	}
}
