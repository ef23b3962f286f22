package models

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"
)

// A batch takes no more changes after either of these. PostgreSQL slows down beyond 64 savepoints.
const (
	mostInBatch  = 32
	longestBatch = 25 * time.Millisecond
)

var errUnflushed = errors.New("the transaction was cut short")

// A line is where changes that must take turns wait for theirs. Those that wait together share a
// transaction, so one flush to the disk serves them all, and they hold one connection between them.
type line struct {
	// teamID names the row to lock, against other processes.
	teamID  string
	turn    chan struct{}
	waiting atomic.Int32
	open    *batch
	gates   sync.Map // party → chan struct{}
}

// A party has one place in a line, however many of its changes wait. So neither a team's flood nor a
// backlog of jobs stands between anybody else and their turn.
type party struct {
	teamID     string
	background bool
}

func (l *line) awaitTurn(p party) {
	l.waiting.Add(1)
	defer l.waiting.Add(-1)
	known, _ := l.gates.LoadOrStore(p, make(chan struct{}, 1))
	gate := known.(chan struct{})
	gate <- struct{}{}
	l.turn <- struct{}{}
	<-gate
}

func newLine(teamID string) *line { return &line{teamID: teamID, turn: make(chan struct{}, 1)} }

// A batch is one transaction of the database. Each change after its first has a savepoint.
type batch struct {
	db    *gorm.DB
	began time.Time
	made  []*Tx
	saved bool
	// err is why nothing of it was committed. It is final once ended is closed.
	err   error
	ended chan struct{}
}

// join runs a change in the open batch, and ends that unless another change is waiting to join it.
func (l *line) join(ctx context.Context, s *Store, p party, change func(*Tx) error) (*batch, error) {
	l.awaitTurn(p)
	if l.open == nil {
		l.open = l.begin(ctx, s)
	}
	b := l.open
	defer func() { <-l.turn }()
	defer func() {
		if b.err != nil || len(b.made) == 0 || l.waiting.Load() == 0 || len(b.made) == mostInBatch || time.Since(b.began) > longestBatch {
			l.open = nil
			b.end(s)
		}
	}()
	if b.err != nil {
		return b, b.err
	}
	return b, b.add(&Tx{Reader: Reader{db: b.db.WithContext(s.withSealer(ctx)), store: s}, Now: s.Now()}, change)
}

func (l *line) begin(ctx context.Context, s *Store) *batch {
	b := &batch{db: s.writer.WithContext(ctx).Begin(), ended: make(chan struct{})}
	if b.err = b.db.Error; b.err == nil && l.teamID != "" {
		b.err = b.exec("SELECT 1 FROM teams WHERE id = $1 FOR NO KEY UPDATE", l.teamID)
	}
	b.began = time.Now()
	return b
}

// add undoes a change that fails or panics, and nothing else. The first is undone by its batch's end.
func (b *batch) add(tx *Tx, change func(*Tx) error) (err error) {
	if made := len(b.made); made > 0 {
		// One trip serves both, and the commit releases the last.
		begin := "SAVEPOINT one"
		if b.saved {
			begin = "RELEASE one; " + begin
		}
		if b.saved, b.err = true, b.exec(begin); b.err != nil {
			return b.err
		}
		defer func() {
			if len(b.made) == made {
				b.err = b.exec("ROLLBACK TO one")
			}
			if b.err != nil && err != nil {
				// As after a full disk, for which SQLite gives up the whole transaction. Only the words are
				// passed on, since a refusal is not the others'.
				b.err = fmt.Errorf("%w, after: %s", b.err, err.Error())
			}
		}()
	}
	if err = change(tx); err == nil {
		b.made = append(b.made, tx)
	}
	return err
}

func (b *batch) exec(statement string, values ...any) error {
	_, err := b.db.Statement.ConnPool.ExecContext(b.db.Statement.Context, statement, values...)
	return err
}

func (b *batch) end(s *Store) {
	defer close(b.ended)
	defer s.writes.Add(1)
	defer b.db.Rollback() // unless it has committed
	if b.err != nil || len(b.made) == 0 {
		return
	}
	all := b.made[0]
	for _, tx := range b.made[1:] {
		all.events, all.after = append(all.events, tx.events...), append(all.after, tx.after...)
		for key, due := range tx.chores {
			all.WantChore(key, due)
		}
	}
	b.err = errUnflushed // should it panic
	if b.err = all.flush(); b.err == nil {
		b.err = b.db.Commit().Error
	}
	if b.err != nil {
		return
	}
	for _, do := range all.after {
		do()
	}
	if len(all.events) > 0 {
		s.announce()
	}
}
