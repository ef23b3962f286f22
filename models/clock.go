package models

import (
	"encoding/binary"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

// sharedClock is this machine's clock, put right by PostgreSQL's. So replicas agree on what is due and on
// the order of IDs, whatever their own clocks say.
var sharedClock = clock{local: time.Now}

type clock struct {
	local     func() time.Time
	offset    atomic.Int64
	lastStamp atomic.Int64
}

func (c *clock) now() time.Time { return c.local().Add(time.Duration(c.offset.Load())) }

// follow reads another clock, and moves by the least that makes this one agree. A slow reading thus moves nothing.
func (c *clock) follow(read func() (time.Time, error)) error {
	asked := c.now()
	theirs, err := read()
	switch answered := c.now(); {
	case err != nil:
	case theirs.Before(asked):
		c.offset.Add(int64(theirs.Sub(asked)))
	case theirs.After(answered):
		c.offset.Add(int64(theirs.Sub(answered)))
	}
	return err
}

// NewID returns an ID for a row. IDs sort by the time that they were made.
func NewID() string { return sharedClock.newID() }

// newID makes a UUID of version 7, whose 60 bits of time rise even when the clock is put back.
func (c *clock) newID() string {
	const fractionBits, fractionMask, version = 12, 0xfff, 0x7000
	now := c.now()
	stamp := now.UnixMilli()<<fractionBits | int64(now.Nanosecond()%1e6>>8)
	for taken := false; !taken; {
		last := c.lastStamp.Load()
		stamp = max(stamp, last+1)
		taken = c.lastStamp.CompareAndSwap(last, stamp)
	}
	id := uuid.New()
	binary.BigEndian.PutUint64(id[:], uint64(stamp>>fractionBits<<16|version|stamp&fractionMask)) //nolint:gosec // it is after 1970
	return id.String()
}
