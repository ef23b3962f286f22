package cli

import (
	"context"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/client"
)

const (
	// rereadPause bounds how often a stream of events has the request read again.
	rereadPause = 250 * time.Millisecond
	// An estimate goes out of date with no event.
	estimateLife = 3 * time.Second
)

// follower shows a request's progress. Only client.Wait decides the outcome, so an error in
// anything else costs some lines and no more.
type follower struct {
	*session
	*progress
	id    string
	tasks sync.WaitGroup
	// stale asks for the request to be read again.
	stale chan struct{}
}

// follow is client.Wait, with progress.
func (s *session) follow(ctx context.Context, request *client.Request) (*client.Request, error) {
	if request.Ended() {
		return s.Wait(ctx, request.ID)
	}
	s.notes.line("Request %s", request.ID)
	f := &follower{session: s, progress: newProgress(s.notes, request), id: request.ID, stale: make(chan struct{}, 1)}
	watching, stop := context.WithCancel(ctx)
	f.tasks.Go(func() { f.listen(watching, f.id) })
	f.tasks.Go(func() { f.reread(watching) })
	if s.notes.live {
		f.tasks.Go(func() { f.animate(watching) })
	}
	latest, err := s.Wait(ctx, f.id)
	stop()
	f.tasks.Wait()
	s.notes.setFooter(nil)
	if latest != nil && latest.Ended() {
		f.catchUp(ctx, latest)
	}
	return latest, err
}

func (f *follower) listen(ctx context.Context, requestID string) {
	for event, err := range f.Watch(ctx, client.EventFilter{Request: requestID}) {
		if err != nil {
			return
		}
		f.hear(event)
		f.outdate()
	}
}

func (f *follower) outdate() {
	select {
	case f.stale <- struct{}{}:
	default:
	}
}

func (f *follower) reread(ctx context.Context) {
	var rollback string
	expiry := time.AfterFunc(estimateLife, f.outdate)
	defer expiry.Stop()
	for pace := time.Tick(rereadPause); receive(ctx, f.stale) && receive(ctx, pace); {
		request, err := f.Request(ctx, f.id)
		if err != nil {
			return
		}
		if f.update(request); request.Estimate != nil {
			expiry.Reset(estimateLife)
		}
		if request.Rollback != rollback {
			rollback = request.Rollback
			f.tasks.Go(func() { f.listen(ctx, request.Rollback) })
		}
	}
}

func (f *follower) animate(ctx context.Context) {
	for frame, frames := 0, time.Tick(frameLength); receive(ctx, frames); frame++ {
		f.session.notes.setFooter(f.footer(frame))
	}
}

// catchUp tells the events that the request's end has overtaken.
func (f *follower) catchUp(ctx context.Context, ended *client.Request) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, id := range []string{ended.ID, ended.Rollback} {
		if id == "" {
			continue
		}
		events, _ := client.Collect(f.Events(ctx, client.EventFilter{Request: id, After: f.lastSeen(id)}))
		for _, event := range events {
			f.hear(event)
		}
	}
}

// receive reports whether something came before ctx ended.
func receive[T any](ctx context.Context, from <-chan T) bool {
	select {
	case <-from:
		return true
	case <-ctx.Done():
		return false
	}
}
