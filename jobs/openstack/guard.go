package openstack

import (
	"context"
	"crypto/tls"
	"net"
	"sync/atomic"
)

// A Guard says why a call may no longer be sent, or returns nil.
type Guard func() error

type guardKey struct{}

// WithGuard returns a context whose calls ask the guard before each write to the network. A context's
// own end would come too late: in a process that wakes from a freeze, its timer races with the write.
func WithGuard(ctx context.Context, guard Guard) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

func guardOf(ctx context.Context) Guard {
	if guard, ok := ctx.Value(guardKey{}).(Guard); ok {
		return guard
	}
	return func() error { return nil }
}

// guardedConn obeys the guard of the one call that is using it.
type guardedConn struct {
	net.Conn
	guard atomic.Pointer[Guard]
}

func (c *guardedConn) Write(bytes []byte) (int, error) {
	if guard := c.guard.Load(); guard != nil {
		if err := (*guard)(); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(bytes)
}

func dialGuarded(dialer *net.Dialer) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &guardedConn{Conn: conn}, nil
	}
}

// post sets the guard on a connection, under any layers of TLS.
func (g Guard) post(conn net.Conn) {
	switch conn := conn.(type) {
	case *tls.Conn:
		g.post(conn.NetConn())
	case *guardedConn:
		conn.guard.Store(&g)
	}
}
