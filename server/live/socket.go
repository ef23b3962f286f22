package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// closeRevoked is the close code of a socket whose token, sign-in or membership has ended.
const closeRevoked = 4401

// Why a socket is closed.
var (
	errRevoked  = &websocket.CloseError{Code: closeRevoked, Text: "access has ended"}
	errStopping = &websocket.CloseError{Code: websocket.CloseGoingAway, Text: "the server is stopping; reconnect with after"}
	errBroken   = &websocket.CloseError{Code: websocket.CloseInternalServerErr, Text: "events cannot be read; reconnect with after"}
	errGone     = errors.New("the client has gone, or does not read")
)

// farewell is how long a client gets to take the close frame and answer it.
const farewell = time.Second

type patience struct {
	// write is how long a client may take over one message before it is dropped.
	write time.Duration
	// ping is under the idle limit of common proxies. A client that misses two is dropped.
	ping time.Duration
	// recheck is the longest that a socket goes without its rights being read again.
	recheck time.Duration
}

// converse runs a stream over a connection, and closes it.
func (h *Hub) converse(ctx context.Context, conn *websocket.Conn, s *stream) {
	ctx, end := context.WithCancelCause(context.WithoutCancel(ctx))
	s.send = func(json []byte) error {
		if conn.SetWriteDeadline(time.Now().Add(h.patience.write)) != nil || conn.WriteMessage(websocket.TextMessage, json) != nil {
			return errGone
		}
		return nil
	}
	hungUp := make(chan struct{})
	var halves sync.WaitGroup
	halves.Go(func() { end(s.run(ctx)) })
	halves.Go(func() {
		defer close(hungUp)
		listen(conn, 3*h.patience.ping)
		end(errGone)
	})

	for ping := time.Tick(h.patience.ping); ctx.Err() == nil; {
		select {
		case <-ping:
			// If this cannot be sent, no pong comes, and listen gives up.
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(farewell))
		case <-h.stopped:
			end(errStopping)
		case <-ctx.Done():
		}
	}

	if cause := context.Cause(ctx); !errors.Is(cause, errGone) {
		reason, ok := errors.AsType[*websocket.CloseError](cause)
		if !ok {
			h.log.ErrorContext(ctx, "closing a socket", "error", cause)
			reason = errBroken
		}
		// Closing before the client answers could reset the connection and lose the reason.
		if conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(reason.Code, reason.Text), time.Now().Add(farewell)) == nil {
			select {
			case <-hungUp:
			case <-time.After(farewell):
			}
		}
	}
	_ = conn.Close()
	halves.Wait()
}

// listen answers control frames and ignores the rest, until the client closes or falls silent.
func listen(conn *websocket.Conn, silence time.Duration) {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(silence)) }
	conn.SetReadLimit(1 << 10)
	conn.SetPongHandler(heard)
	for err := heard(""); err == nil; {
		_, _, err = conn.NextReader()
	}
}
