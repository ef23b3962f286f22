package models

import (
	"cmp"
	"context"
)

// Write commits what change does, with the events that it emits, or nothing if it fails. It returns
// once that is durable.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	if s.Postgres() {
		return s.writeIn(ctx, newLine(""), "", change)
	}
	return s.WriteTeam(ctx, "", change)
}

// WriteTeam is Write, one change at a time for the team. Every change to a team's resources,
// requests and objects goes through it, so none of them can miss another's.
//
// A change runs to its end once it has begun: to cut it short would undo the others in its batch.
func (s *Store) WriteTeam(ctx context.Context, teamID string, change func(*Tx) error) error {
	locked := teamID
	if !s.Postgres() {
		locked = "" // there is one writer anyway
	}
	shared, known := s.lines.Load(locked)
	if !known {
		shared, _ = s.lines.LoadOrStore(locked, newLine(locked))
	}
	return s.writeIn(context.WithoutCancel(ctx), shared.(*line), teamID, func(tx *Tx) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return change(tx)
	})
}

type backgroundKey struct{}

// InBackground marks work whose writes nobody is waiting for. They take turns with those that somebody is.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func (s *Store) writeIn(ctx context.Context, l *line, teamID string, change func(*Tx) error) error {
	joined, err := l.join(ctx, s, party{teamID, ctx.Value(backgroundKey{}) != nil}, fenced(ctx, change))
	// Even a refusal waits: it may rest on what an earlier change of its batch did.
	if <-joined.ended; joined.err != nil {
		err = joined.err
	}
	return s.diagnose(ctx, err)
}

// AfterCommit has do called once the transaction has committed. It must not block.
func (tx *Tx) AfterCommit(do func()) { tx.after = append(tx.after, do) }

// Writes counts the write transactions of this process that have ended.
func (s *Store) Writes() uint64 { return s.writes.Load() }

// Attempt takes back all that `do` has written, emitted and left for after the commit if it fails, and
// lets the transaction go on.
func (tx *Tx) Attempt(do func() error) error {
	if err := tx.db.Exec("SAVEPOINT attempt").Error; err != nil {
		return err
	}
	events, after, s := len(tx.events), len(tx.after), sealerOf(tx.db.Statement.Context)
	primary := s.primary
	failure := do()
	if failure == nil {
		return nil
	}
	tx.events, tx.after = tx.events[:events], tx.after[:after]
	s.primary = primary // the lock on the ring goes too
	return cmp.Or(tx.db.Exec("ROLLBACK TO SAVEPOINT attempt").Error, failure)
}
