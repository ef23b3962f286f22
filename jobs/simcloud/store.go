package simcloud

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const journalName = "journal.jsonl"

var errClosed = errors.New("the simulated cloud is closed")

// A store keeps tables in a journal: one line, and one write, for all that a call changed.
type store struct {
	tables  map[string]journaled
	used    map[allowance]int
	pending []change[any]

	lock    *flock.Flock
	journal *os.File // nil when the state is kept in memory
	err     error    // sticky: after a failed write, memory is ahead of the disk
}

// journaled is a table of any row type.
type journaled interface {
	replay(id string, saved json.RawMessage) error
	snapshot() []change[any]
}

// A change is the new content of a row; one without content is a delete.
type change[R any] struct {
	Table string `json:"table"`
	ID    string `json:"id"`
	Row   R      `json:"row,omitempty"`
}

func newStore() store { return store{tables: map[string]journaled{}, used: map[allowance]int{}} }

// load takes the folder, replays its journal and compacts it.
func (s *store) load(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	s.lock = flock.New(filepath.Join(dir, "lock"))
	if ok, err := s.lock.TryLock(); err != nil {
		return err
	} else if !ok {
		return fmt.Errorf("%s is in use by another simulated cloud", dir)
	}
	path := filepath.Join(dir, journalName)
	err := s.replay(path)
	if err == nil {
		err = s.compact(path)
	}
	if err != nil {
		return errors.Join(err, s.close())
	}
	return nil
}

func (s *store) replay(path string) error {
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A last line without its newline was cut short by a crash, so its call was never answered.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if err := s.replayLine(line); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, number, err)
		}
	}
	return nil
}

func (s *store) replayLine(line []byte) error {
	var changes []change[json.RawMessage]
	if err := json.Unmarshal(line, &changes); err != nil {
		return err
	}
	for _, c := range changes {
		t, ok := s.tables[c.Table]
		if !ok {
			return fmt.Errorf("unknown table %q: was it written by a newer release?", c.Table)
		}
		if err := t.replay(c.ID, c.Row); err != nil {
			return err
		}
	}
	return nil
}

// compact replaces the journal by one that holds only the live rows, and leaves it open.
func (s *store) compact(path string) error {
	f, err := os.OpenFile(filepath.Clean(path+".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	s.journal = f
	for _, t := range s.tables {
		if err := json.NewEncoder(f).Encode(t.snapshot()); err != nil {
			return err
		}
	}
	// The one sync: without it, a power cut after the rename could lose everything.
	if err := f.Sync(); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func (s *store) commit() error {
	if s.err == nil && s.journal != nil && len(s.pending) > 0 {
		s.err = json.NewEncoder(s.journal).Encode(s.pending)
	}
	s.pending = nil
	return s.err
}

func (s *store) close() error {
	var err error
	if s.journal != nil {
		err = s.journal.Close()
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	s.journal, s.lock, s.err = nil, nil, errClosed
	return err
}
