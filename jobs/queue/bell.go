package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"sync"

	"github.com/riverqueue/river/riverdriver"
)

// belled is River's driver, with a bell in place of its notifications. Those are rows that are polled
// for on SQLite, and make commits take turns on PostgreSQL.
type belled struct {
	riverdriver.Driver[*sql.Tx]
	bell *bell
}

func (belled) SupportsListenNotify() bool { return false }
func (belled) SupportsListener() bool     { return true }

func (d belled) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener { return d.bell }

// bell tells this process's pool which lanes have new jobs. Other processes find them by polling.
type bell struct {
	mu    sync.Mutex
	lanes map[string]bool
	rung  chan struct{}
}

func newBell() *bell { return &bell{lanes: map[string]bool{}, rung: make(chan struct{}, 1)} }

func (b *bell) ring(lane string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lanes[lane] = true
	select {
	case b.rung <- struct{}{}:
	default:
	}
}

func (b *bell) take() (lane string, rung bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for lane := range b.lanes {
		delete(b.lanes, lane)
		return lane, true
	}
	return "", false
}

func (b *bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for ctx.Err() == nil {
		if lane, rung := b.take(); rung {
			payload, err := json.Marshal(map[string]string{"queue": lane})
			return &riverdriver.Notification{Topic: "river_insert", Payload: string(payload)}, err
		}
		select {
		case <-b.rung:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// A bell has no connection to look after.

func (*bell) Connect(context.Context) error          { return nil }
func (*bell) Close(context.Context) error            { return nil }
func (*bell) Ping(context.Context) error             { return nil }
func (*bell) Listen(context.Context, string) error   { return nil }
func (*bell) Unlisten(context.Context, string) error { return nil }
func (*bell) Schema() string                         { return "" }
func (*bell) SetAfterConnectExec(string)             {}
