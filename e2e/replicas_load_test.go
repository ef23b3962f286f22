package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// scripts ask through the proxy. Each repeats a call, with its key, until it is accepted.
type scripts struct {
	tb     testing.TB
	public string
	client *http.Client

	mu sync.Mutex
	// accepted holds when each request was.
	accepted []time.Time
}

func newScripts(tb testing.TB, public string) *scripts {
	tb.Helper()
	server := httptest.NewTLSServer(nil) // its client trusts nginx's certificate
	defer server.Close()
	return &scripts{tb: tb, public: public, client: &http.Client{Transport: server.Client().Transport, Timeout: 3 * time.Second}}
}

// keepAsking has a team ask for a server with a volume every second, until ctx ends.
func (s *scripts) keepAsking(ctx context.Context, team string) {
	for n, ticks := 0, time.Tick(time.Second); ctx.Err() == nil; n++ {
		s.insist(team, fmt.Sprint(team, "-", n), fmt.Sprintf(`
- {name: disk-%[1]d, kind: volume, spec: {size_gb: 1}}
- {name: vm-%[1]d, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, volumes: [disk-%[1]d]}}`, n))
		<-ticks
	}
}

func (s *scripts) insist(team, key, body string) {
	for ctx := s.tb.Context(); ctx.Err() == nil; <-time.After(200 * time.Millisecond) {
		sent, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.public+"/api/v1/teams/"+team+"/requests", strings.NewReader(body))
		sent.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/yaml"}, "Idempotency-Key": {key}}
		answer, err := s.client.Do(sent)
		if err != nil {
			continue
		}
		text, _ := io.ReadAll(answer.Body)
		answer.Body.Close()
		switch {
		case answer.StatusCode < http.StatusMultipleChoices:
			s.mu.Lock()
			defer s.mu.Unlock()
			s.accepted = append(s.accepted, time.Now())
			return
		case answer.StatusCode < http.StatusBadGateway:
			s.tb.Errorf("%s: %s: %s", key, answer.Status, text)
			return
		}
	}
}

// acceptedSince returns when the requests were accepted that have been since then.
func (s *scripts) acceptedSince(then time.Time) []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	first, _ := slices.BinarySearchFunc(s.accepted, then, time.Time.Compare)
	return slices.Clone(s.accepted[first:])
}

// longestPause is the longest time since then in which nothing was accepted.
func (s *scripts) longestPause(then time.Time) (longest time.Duration) {
	for _, at := range append(s.acceptedSince(then), time.Now()) {
		longest, then = max(longest, at.Sub(then)), at
	}
	return longest
}

// follower keeps a socket to one replica, and resumes after its last event whenever that closes.
type follower struct {
	mu sync.Mutex
	// heard has the numbers of teams' events, as they came.
	heard []int64
}

func (f *follower) follow(ctx context.Context, url string) {
	for last := int64(0); ctx.Err() == nil; <-time.After(200 * time.Millisecond) {
		address := fmt.Sprintf("ws%s/api/v1/events?after=%d", strings.TrimPrefix(url, "http"), last)
		conn, answer, err := websocket.DefaultDialer.DialContext(ctx, address, http.Header{"Authorization": {"Bearer " + adminToken}})
		if err != nil {
			continue
		}
		answer.Body.Close()
		stop := context.AfterFunc(ctx, func() { conn.Close() })
		var event struct {
			Seq  int64
			Team *string
		}
		for conn.ReadJSON(&event) == nil {
			if last = event.Seq; event.Team != nil {
				f.mu.Lock()
				f.heard = append(f.heard, event.Seq)
				f.mu.Unlock()
			}
		}
		stop()
		conn.Close()
	}
}

func (f *follower) soFar() []int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.heard)
}
