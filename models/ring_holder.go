package models

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	holderBeat = 10 * time.Second
	// A holder that has been silent for this long is taken to have stopped.
	holderSilence = 3 * holderBeat
	holderMemory  = 24 * time.Hour
)

// RingHolder is a serving process. It tells whether its folder has the staged key, so that no
// rotation strands it.
type RingHolder struct {
	ID, Host, Dir string
	// StagedID is empty if it lacks the staged key.
	StagedID string
	SeenAt   time.Time

	store *Store
}

func (h *RingHolder) place() string { return h.Host + ":" + h.Dir }

// HoldRing records this process as a holder, and starts the ring's chore. The ring is checked
// again, since rotations have not waited for this process so far.
func (s *Store) HoldRing(ctx context.Context) (*RingHolder, error) {
	host, _ := os.Hostname() // only for people to read
	h := &RingHolder{ID: NewID(), Host: host, Dir: s.ring.Dir(), store: s}
	return h, s.Write(ctx, func(tx *Tx) error {
		keys, err := tx.lockRing()
		if err == nil {
			err = tx.checkRing(keys)
		}
		if err != nil {
			return err
		}
		tx.WantKeysTended()
		h.StagedID, h.SeenAt = h.findStaged(keys), tx.Now
		return h.save(tx)
	})
}

func (h *RingHolder) findStaged(keys ringKeys) string {
	key, err := h.store.ring.Read(keys.withRole(KeyStaged).ID)
	if err != nil {
		return ""
	}
	return key.ID
}

// save also forgets the long silent, and those that this process has come in place of.
func (h *RingHolder) save(tx *Tx) error {
	if err := tx.db.Save(h).Error; err != nil {
		return err
	}
	return tx.db.Where("seen_at < ? OR (seen_at < ? AND host = ? AND dir = ?)",
		tx.Now.Add(-holderMemory), tx.Now.Add(-holderSilence), h.Host, h.Dir).Delete(&RingHolder{}).Error
}

// Report reads the folder, tells the database of any change, and removes the files of dropped keys.
// It fails if the process could not start again with that folder.
func (h *RingHolder) Report(ctx context.Context) error {
	db := h.store.Read(ctx)
	keys, err := db.ringKeys()
	if err != nil {
		return err
	}
	next := *h
	if next.StagedID, next.SeenAt = h.findStaged(keys), h.store.Now(); next.StagedID != h.StagedID || next.SeenAt.Sub(h.SeenAt) >= holderBeat {
		if err := h.store.Write(ctx, next.save); err != nil {
			return err
		}
		*h = next
	}
	present, _ := h.store.ring.IDs() // the check tells of it
	for _, key := range keys {
		if key.Role == KeyDropped && slices.Contains(present, key.ID) {
			_ = h.store.ring.Remove(key.ID) // a read-only folder is its operator's to tidy
		}
	}
	if db.checkRing(keys) == nil {
		return nil
	}
	// The fault may be no more than a key that was dropped since they were listed.
	keys, err = db.ringKeys()
	if err != nil {
		return err
	}
	return db.checkRing(keys)
}

// Leave ends the holding. One that lacks the staged key stays on record: it may be back.
func (h *RingHolder) Leave(ctx context.Context) error {
	return h.store.Write(ctx, func(tx *Tx) error { return tx.db.Where("staged_id <> ''").Delete(h).Error })
}

// holders lists those that a rotation has to mind. A schedule, which nobody watches, also minds
// those that have stopped or been cut off within its interval, up to a day.
func (r Reader) holders(every time.Duration) ([]*RingHolder, error) {
	return all[*RingHolder](r.db.Where("seen_at >= ?", r.store.Now().Add(-min(max(every, holderSilence), holderMemory))).Order("host, dir"))
}

func (r Reader) holdersLacking(stagedID string, every time.Duration) (places []string, err error) {
	holders, err := r.holders(every)
	for _, holder := range holders {
		if holder.StagedID != stagedID {
			places = append(places, holder.place())
		}
	}
	return slices.Compact(places), err
}
