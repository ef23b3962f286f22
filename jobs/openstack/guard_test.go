package openstack

import (
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"testing"

	"github.com/slipway-portal/slipway/models/infra"
)

func TestAGuardStopsACallAtTheLastMoment(t *testing.T) {
	s, path := newScripted(t), scriptedRoots[infra.Networking]+"things"
	var arrived atomic.Int32
	s.on(path, func(http.ResponseWriter, *http.Request) { arrived.Add(1) })
	region := s.region(t)
	var lapsed atomic.Bool
	ctx := WithGuard(t.Context(), func() error {
		if lapsed.Load() {
			return errors.New("lapsed")
		}
		return nil
	})
	// It freezes with a connection in hand.
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { lapsed.Store(true) }})
	wantClass(t, region.call(ctx, infra.Networking, http.MethodPost, "things", fields{}, nil), Unknown)
	wantClass(t, region.call(ctx, infra.Networking, http.MethodPost, "things", fields{}, nil), Unavailable)
	if err := region.call(t.Context(), infra.Networking, http.MethodPost, "things", fields{}, nil); err != nil || arrived.Load() != 1 {
		t.Errorf("%d calls arrived, want only the one with no guard: %v", arrived.Load(), err)
	}
}
