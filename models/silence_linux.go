package models

import (
	"cmp"
	"errors"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const longestSilence = 15 * time.Second

// limitSilence has a connection fail when what it sends is not acknowledged. Linux would go on trying for
// a quarter of an hour, and a team's writers would wait behind it while the heartbeat found a new way.
func limitSilence(network, _ string, conn syscall.RawConn) (err error) {
	if !strings.HasPrefix(network, "tcp") {
		return nil
	}
	reached := conn.Control(func(fd uintptr) {
		err = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, int(longestSilence.Milliseconds()))
	})
	if errors.Is(err, unix.ENOPROTOOPT) { // as in some sandboxes
		err = nil
	}
	return cmp.Or(reached, err)
}
