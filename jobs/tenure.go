package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
)

// tenureLength ends a tenure before any other process can take over.
const tenureLength = models.TakeoverAfter - 3*time.Second

var errLapsed = errors.New("this process has been frozen or out of touch with the database, so another may have taken over")

// A tenure is the time in which this process knows that its jobs are its own. A job's ID fences its
// writes, but a cloud knows no fence. So a job calls only within the tenure in which it began.
type tenure struct {
	now func() time.Time

	mu    sync.Mutex
	until time.Time
	// lapses tells one tenure from the next.
	lapses int
}

// renew follows a beat that was sent at that time, and has been recorded.
func (t *tenure) renew(sent time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over() {
		t.lapses++
	}
	t.until = sent.Add(tenureLength)
}

// over reads the wall clock too: the monotonic one stands still while a machine is suspended.
func (t *tenure) over() bool {
	now := t.now()
	return now.After(t.until) || now.Round(0).After(t.until)
}

func (t *tenure) state() (lapses int, over bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lapses, t.over()
}

// guard waits for a tenure, and returns a context whose calls are sent only while that lasts.
func (t *tenure) guard(ctx context.Context) (context.Context, error) {
	began, over := t.state()
	for ; over; began, over = t.state() {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(tickInterval):
		}
	}
	return openstack.WithGuard(ctx, func() error {
		if lapses, over := t.state(); over || lapses != began {
			return errLapsed
		}
		return nil
	}), nil
}
