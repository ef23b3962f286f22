package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/api"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/server/live"
	"github.com/slipway-portal/slipway/web/address"
)

var sockets = flag.Int("sockets", 5000, "how many sockets follow one team")

const broadcastsPerTurn = 50

var news = models.Event{Type: "resource.ready", Actor: "system", RequestID: models.NewID(), Resource: "web", State: "ready", Message: "web is ready"}

// BenchmarkManySockets times an event from its commit until the last of many sockets has it, with and
// without a client that never reads. The baseline is a loop that writes one prepared message to as many.
// Servers and clients are all in this process, which so knows the moment of the commit.
func BenchmarkManySockets(b *testing.B) {
	const turns = 6
	var bare, hub, stalled []time.Duration
	for b.Loop() {
		store := storetest.SQLite(b)
		url, team, other := serveHub(b, store), store.Team(b, "red"), store.Team(b, "blue")
		commit := func(event models.Event, team *models.Team) (at time.Time) {
			store.MustWrite(b, func(tx *models.Tx) error {
				event.TeamID = team.ID
				tx.Emit(event)
				tx.AfterCommit(func() { at = time.Now() })
				return nil
			})
			return at
		}
		tell := func() time.Time { return commit(news, team) }
		for range turns {
			bare = append(bare, bareBroadcasts(b)...)
			crowd := gather(b, url+"?team=red")
			hub = append(hub, crowd.hear(tell)...)
			// It follows both teams, and the other's events are more than its connection can hold.
			deaf := dial(b, url)
			for range 16 {
				commit(models.Event{Type: "filler", Message: strings.Repeat("x", 1<<20)}, other)
			}
			stalled = append(stalled, crowd.hear(tell)...)
			_ = deaf.Close()
			crowd.leave()
		}
	}
	reportRatio(b, "p99-ms", "hub", percentile(hub, 99), "bare", percentile(bare, 99))
	reportRatio(b, "p99-ms", "stalled", percentile(stalled, 99), "hub", percentile(hub, 99))
	reportRatio(b, "p50-ms", "hub-median", percentile(hub, 50), "bare-median", percentile(bare, 50))
	reportRatio(b, "p50-ms", "stalled-median", percentile(stalled, 50), "hub-median", percentile(hub, 50))
}

func serveHub(b *testing.B, store storetest.Store) (url string) {
	b.Helper()
	guard := auth.New(store.Store, auth.Options{AdminToken: adminToken})
	_, err := guard.Bootstrap(b.Context())
	must(b, err)
	hub := live.New(store.Store, guard.Identify, api.EncodeEvent, slog.New(slog.NewTextHandler(b.Output(), nil)))
	server := httptest.NewServer(address.Serve(nil, hub))
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- hub.Run(ctx) }()
	b.Cleanup(func() {
		stop()
		must(b, <-ended)
		server.Close()
	})
	return server.URL + "/api/v1/events"
}

func bareBroadcasts(b *testing.B) []time.Duration {
	b.Helper()
	upgraded := make(chan *websocket.Conn, *sockets)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			upgraded <- conn
		}
	}))
	defer server.Close()
	crowd := gather(b, server.URL)
	defer crowd.leave()
	conns := make([]*websocket.Conn, *sockets)
	for i := range conns {
		conns[i] = <-upgraded
	}
	text, err := json.Marshal(api.EncodeEvent(news, "red"))
	must(b, err)
	took := crowd.hear(func() time.Time {
		began := time.Now()
		message, err := websocket.NewPreparedMessage(websocket.TextMessage, text)
		must(b, err)
		for _, conn := range conns {
			if err := conn.WritePreparedMessage(message); err != nil {
				b.Fatal(err)
			}
		}
		return began
	})
	for _, conn := range conns {
		_ = conn.Close()
	}
	return took
}

// audience is many clients that read all that they are sent.
type audience struct {
	conns   []*websocket.Conn
	unheard sync.WaitGroup
}

func gather(b *testing.B, url string) *audience {
	b.Helper()
	a := new(audience)
	for range *sockets {
		conn := dial(b, url)
		a.conns = append(a.conns, conn)
		go func() {
			for _, message, err := conn.NextReader(); err == nil; _, message, err = conn.NextReader() {
				_, _ = io.Copy(io.Discard, message)
				a.unheard.Done()
			}
		}()
	}
	return a
}

func dial(b *testing.B, url string) *websocket.Conn {
	b.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http"), http.Header{"Authorization": {"Bearer " + adminToken}})
	must(b, err)
	must(b, response.Body.Close())
	return conn
}

// hear times broadcasts, one after another, from the moment that each returns. The first only warms up.
func (a *audience) hear(broadcast func() time.Time) (took []time.Duration) {
	runtime.GC() // of what connecting has left
	for range broadcastsPerTurn + 1 {
		a.unheard.Add(len(a.conns))
		began := broadcast()
		a.unheard.Wait()
		took = append(took, time.Since(began))
	}
	return took[1:]
}

func (a *audience) leave() {
	for _, conn := range a.conns {
		_ = conn.Close()
	}
}
