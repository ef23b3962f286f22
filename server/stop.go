package server

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Time for a drain and all that follows it, and less than systemd, Compose or Kubernetes are told to wait.
const longestStop = 25 * time.Second

var errUndrained = errors.New("gave up on the drain, as when the database hangs; the next start resumes the work")

// untilSignalled ends at SIGINT or SIGTERM. A second signal then kills the process.
func untilSignalled() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// stopInTime leaves run behind if it goes on too long after ctx has ended. A drain records what its calls
// came to, and so waits for the database for as long as that takes.
func stopInTime(ctx context.Context, run func() error) error {
	ended := make(chan error, 2)
	go func() { ended <- run() }()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(longestStop, func() { ended <- errUndrained }) })()
	return <-ended
}
