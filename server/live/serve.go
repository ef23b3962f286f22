package live

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/problem"
	"github.com/slipway-portal/slipway/web/visitor"
)

var upgrader = websocket.Upgrader{
	// Clients only ever send control frames, and an idle socket holds no write buffer.
	ReadBufferSize:  256,
	WriteBufferPool: new(sync.Pool),
	CheckOrigin:     sameOrigin,
	Error: func(w http.ResponseWriter, _ *http.Request, status int, reason error) {
		code := models.CodeInvalid
		if status == http.StatusForbidden {
			code = models.CodeForbidden
		}
		problem.New(status, code, "The socket was not opened ("+reason.Error()+").").Write(w)
	},
}

// ServeHTTP upgrades the request and sends one JSON event a message, in order, until either side
// closes. The query may hold `team` (else all of the caller's), `after` (else from now), `clouds` and `own`.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-h.started:
	case <-h.stopped:
	case <-r.Context().Done():
		return
	}
	h.open.RLock()
	defer h.open.RUnlock()
	s, err := h.admit(r)
	if refusal := problem.Of(err); refusal != nil {
		refusal.Write(w)
		return
	} else if err != nil {
		if r.Context().Err() == nil && !errors.Is(err, errStopping) {
			h.log.ErrorContext(r.Context(), "cannot open a socket", "error", err)
		}
		problem.New(http.StatusServiceUnavailable, models.CodeUnavailable, "Events cannot be sent just now. Try again in a moment.").Write(w)
		return
	}
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil {
		h.sockets.Add(1)
		defer h.sockets.Add(-1)
		h.converse(r.Context(), conn, s)
	}
}

// admit returns the stream that the request asks for, if it may have it.
func (h *Hub) admit(r *http.Request) (*stream, error) {
	select {
	case <-h.stopped:
		return nil, errStopping
	default:
	}
	actor, err := h.identify(r)
	if err != nil {
		return nil, err
	}
	query, reader := r.URL.Query(), h.store.Read(r.Context())
	s := &stream{hub: h, request: r, scope: scope{actor: actor}}
	if name := query.Get("team"); name != "" {
		team, err := reader.Team(actor, name, models.Viewer)
		if err != nil {
			return nil, err
		}
		s.scope.teamID = team.ID
	}
	if s.seq, err = reader.LastSeq(); err != nil {
		return nil, err
	}
	var faults models.Faults
	if s.scope.clouds, err = strconv.ParseBool(cmp.Or(query.Get("clouds"), "false")); err != nil {
		faults.Add("clouds", "must be true or false")
	}
	if s.scope.own, err = strconv.ParseBool(cmp.Or(query.Get("own"), "false")); err != nil {
		faults.Add("own", "must be true or false")
	}
	for _, name := range []string{"request", "resource", "last"} {
		if query.Has(name) {
			faults.Add(name, "is not for a stream")
		}
	}
	if text := query.Get("after"); text != "" {
		after, err := strconv.ParseInt(text, 10, 64)
		if err != nil || after < 0 {
			faults.Add("after", "must be the seq of the last event that you have, or 0 for all")
		}
		// A client that is ahead, after a backup was restored, would otherwise hear nothing.
		s.seq = min(s.seq, after)
	}
	return s, faults.Err()
}

// sameOrigin keeps another site's page from using the cookie. Programs send no Origin.
func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || visitor.FromPortal(r) {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && strings.EqualFold(parsed.Host, r.Host)
}
