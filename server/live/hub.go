// Package live streams committed events over WebSockets.
//
// One goroutine tails the events table and posts each event to the mailboxes that want it, never
// waiting for any. A socket reads what came before its mailbox, or did not fit in it, from the table.
package live

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// pollInterval is how soon an event that another replica committed is found.
	pollInterval  = 100 * time.Millisecond
	retryInterval = time.Second
)

// Hub serves the sockets of one process.
type Hub struct {
	store    *models.Store
	identify func(*http.Request) (models.Actor, error)
	encode   func(event models.Event, teamName string) any
	log      *slog.Logger
	patience patience
	post     postOffice

	started, stopped chan struct{}
	// open is read-locked by each socket, so that Run can wait for them all.
	open    sync.RWMutex
	sockets atomic.Int64
}

// A message is an event and its JSON, which all its sockets share.
type message struct {
	models.Event
	json []byte
}

// New returns a Hub. It calls identify again whenever an open socket's rights may have changed, and
// sends the JSON of what encode returns.
func New(store *models.Store, identify func(*http.Request) (models.Actor, error),
	encode func(event models.Event, teamName string) any, log *slog.Logger,
) *Hub {
	return &Hub{
		store: store, identify: identify, encode: encode, log: log,
		patience: patience{write: 10 * time.Second, ping: 25 * time.Second, recheck: time.Minute},
		started:  make(chan struct{}), stopped: make(chan struct{}),
	}
}

// Run delivers events until ctx ends, then closes every socket and returns nil. Call it once.
func (h *Hub) Run(ctx context.Context) error {
	defer func() {
		close(h.stopped)
		h.open.Lock()
		defer h.open.Unlock()
	}()
	seq, err := h.store.Read(context.WithoutCancel(ctx)).LastSeq()
	if err != nil {
		return err
	}
	close(h.started)
	for ctx.Err() == nil {
		committed := h.store.Committed()
		messages, more, err := h.read(ctx, models.EventFilter{After: seq, AllTeams: true})
		for _, m := range messages {
			h.post.deliver(m)
			seq = m.Seq
		}
		var again <-chan time.Time
		switch {
		case more:
			continue
		case err != nil && ctx.Err() == nil:
			h.log.ErrorContext(ctx, "cannot read events for the sockets", "error", err)
			again = time.After(retryInterval)
		case h.store.Postgres():
			again = time.After(pollInterval)
		}
		select {
		case <-committed:
		case <-again:
		case <-ctx.Done():
		}
	}
	return nil
}

// Sockets counts those that are open.
func (h *Hub) Sockets() int { return int(h.sockets.Load()) }

// read returns one page of events, encoded.
func (h *Hub) read(ctx context.Context, filter models.EventFilter) (messages []*message, more bool, err error) {
	filter.Limit = models.MaxLimit
	events, more, err := h.store.Read(ctx).Events(filter)
	if err != nil {
		return nil, false, err
	}
	teamIDs := make([]string, len(events))
	for i, event := range events {
		teamIDs[i] = event.TeamID
	}
	slices.Sort(teamIDs)
	names, err := h.store.Read(ctx).TeamNames(slices.Compact(teamIDs))
	if err != nil {
		return nil, false, err
	}
	for _, event := range events {
		encoded, err := json.Marshal(h.encode(event, names[event.TeamID]))
		if err != nil {
			return nil, false, err
		}
		messages = append(messages, &message{event, encoded})
	}
	return messages, more, nil
}
