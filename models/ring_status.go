package models

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/keyring"
)

// For this long after a key is staged, a process may just not have looked yet.
const stagedNews = 3 * time.Second

// RingStatus is the key ring as one process sees it. It holds no key material.
type RingStatus struct {
	Dir string
	// Keys has the staged key, the primary, and the secondaries, newest first.
	Keys []KeyStatus
	// Lacking has the host and folder of each process that has yet to find the staged key.
	Lacking []string
	// NextRotation is nil if there is no schedule, and in the past while a rotation is held up.
	NextRotation *time.Time
	// Fault is why a portal could not start with this folder, or nil.
	Fault error
}

// KeyStatus is one key.
type KeyStatus struct {
	RingKey
	// Sealed counts the values that need it.
	Sealed int
	// Present is set if this process's folder has it.
	Present bool
}

// RingStatus takes the time between scheduled rotations, or 0.
func (r Reader) RingStatus(every time.Duration) (*RingStatus, error) {
	keys, err1 := r.ringKeys()
	sealed, err2 := r.sealedByKey()
	lacking, err3 := r.holdersLacking(keys.withRole(KeyStaged).ID, every)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	if r.store.Now().Sub(keys.withRole(KeyStaged).Since) < stagedNews {
		lacking = nil
	}
	status := &RingStatus{Dir: r.store.ring.Dir(), Lacking: lacking, Fault: r.checkRing(keys)}
	for _, key := range keys {
		if key.Role != KeyDropped {
			_, err := r.store.ring.Read(key.ID)
			status.Keys = append(status.Keys, KeyStatus{key, sealed[key.ID], err == nil})
		}
	}
	if every > 0 && len(keys) > 0 {
		status.NextRotation = new(keys.withRole(KeyPrimary).Since.Add(every).UTC())
	}
	return status, nil
}

// HasPrimaryKey reports whether this process can seal, and open what others seal.
func (r Reader) HasPrimaryKey() (bool, error) {
	keys, err := r.ringKeys()
	_, fault := r.store.ring.Key(keys.withRole(KeyPrimary).ID)
	return fault == nil, err
}

// KeysAround runs `copyDatabase`, and returns the keys that open the copy, whatever rotations have
// overtaken it: those of the ring before it, and those added meanwhile.
func (s *Store) KeysAround(ctx context.Context, copyDatabase func() error) ([]*keyring.Key, error) {
	db := s.Read(ctx)
	before, err := db.ringKeys()
	if err != nil {
		return nil, err
	}
	for _, key := range before {
		if key.Role != KeyDropped {
			_, _ = s.ring.Read(key.ID) // now, while it has a file; the check judges a failure
		}
	}
	if err := db.checkRing(before); err != nil {
		return nil, err
	}
	if err := copyDatabase(); err != nil {
		return nil, err
	}
	after, err := db.ringKeys()
	if err != nil {
		return nil, err
	}
	var keys []*keyring.Key
	for _, record := range after {
		var was KeyRole
		if i := slices.IndexFunc(before, func(old RingKey) bool { return old.ID == record.ID }); i >= 0 {
			was = before[i].Role
		}
		if was == KeyDropped {
			continue
		}
		key, err := s.ring.Key(record.ID)
		switch {
		case err == nil:
			keys = append(keys, key)
		case record.Role != KeyStaged && was != KeySecondary: // else it seals nothing
			return nil, errors.Join(errors.New("the key ring rotated meanwhile, to a key that is not here; try again"), err)
		}
	}
	return keys, nil
}
