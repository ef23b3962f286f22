package e2e

import (
	"io"
	"net"
	"sync"
	"testing"
)

// databaseLine carries connections to the database, and can be cut.
type databaseLine struct {
	net.Listener
	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func layLine(t *testing.T, to string) *databaseLine {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	line := &databaseLine{Listener: listener}
	t.Cleanup(func() {
		line.cut(true)
		must(t, line.Close())
	})
	go func() {
		for near, err := line.Accept(); err == nil; near, err = line.Accept() {
			far, err := new(net.Dialer).DialContext(t.Context(), "tcp", to)
			if err != nil {
				near.Close()
				continue
			}
			line.carry(near, far)
		}
	}()
	return line
}

func (l *databaseLine) carry(near, far net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		if l.down {
			ends[0].Close()
			continue
		}
		go func() {
			_, _ = io.Copy(ends[0], ends[1]) // it ends when either is closed
			ends[0].Close()
		}()
	}
}

func (l *databaseLine) cut(down bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.down = down; down {
		for _, conn := range l.conns {
			conn.Close()
		}
	}
}
