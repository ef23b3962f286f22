package live

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// A stream is the events of one socket, in order.
type stream struct {
	hub     *Hub
	request *http.Request
	scope   scope
	// seq is the last event that has been dealt with.
	seq  int64
	send func(json []byte) error
}

// errStale says that a mailbox does not hold all that the stream needs.
var errStale = errors.New("the mailbox is stale")

// run sends events until it cannot, or may not, and says why.
func (s *stream) run(ctx context.Context) error {
	for {
		if err := s.follow(ctx); !errors.Is(err, errStale) {
			return err
		}
	}
}

func (s *stream) follow(ctx context.Context) error {
	// The mailbox comes first: whatever is committed too late for catchUp lands in it.
	box, release := s.hub.post.rent(s.scope.topics())
	defer release()
	// No event tells of a sign-in that expires.
	expiry := time.NewTicker(s.hub.patience.recheck)
	defer expiry.Stop()
	err := s.catchUp(ctx)
	for err == nil {
		select {
		case <-box.filled:
			err = s.empty(ctx, box)
		case <-expiry.C:
			err = s.recheck(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (s *stream) catchUp(ctx context.Context) error {
	for {
		messages, more, err := s.hub.read(ctx, s.scope.filter(s.seq))
		if err != nil {
			return err
		}
		// Rights are checked after reading, so nothing read can be later than their loss.
		if err := s.recheck(ctx); err != nil {
			return err
		}
		for _, m := range messages {
			if err := s.pass(m); err != nil {
				return err
			}
		}
		if !more {
			return nil
		}
	}
}

func (s *stream) empty(ctx context.Context, box *mailbox) error {
	messages, overflowed := box.take()
	if overflowed {
		return errStale
	}
	for _, m := range messages {
		if m.Seq <= s.seq {
			continue
		}
		if s.scope.doubts(m.Event) {
			if err := s.recheck(ctx); err != nil {
				return err
			}
		}
		if err := s.pass(m); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) pass(m *message) error {
	s.seq = m.Seq
	if !s.scope.shows(m.Event) {
		return nil
	}
	return s.send(m.json)
}

// recheck ends the stream if the actor has lost any of its teams, and widens it if they have gained one.
func (s *stream) recheck(ctx context.Context) error {
	before := s.scope
	actor, err := s.hub.identify(s.request.WithContext(ctx))
	s.scope.actor = actor
	switch {
	case models.CodeOf(err) == models.CodeUnauthorized:
		return errRevoked
	case err != nil:
		return err
	case !s.scope.covers(before):
		return errRevoked
	case !before.covers(s.scope):
		return errStale
	}
	return nil
}
