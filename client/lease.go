package client

import "time"

// The actions on any resource's lease and lock. They need no work in the cloud, unless they bring back what has expired.
const (
	// ActionExtend gives it the end in [Options.ExpiresAt], or else adds the team's usual lease.
	ActionExtend = "extend"
	ActionLock   = "lock"
	ActionUnlock = "unlock"
)

// Lease is how a resource that has an end stands.
type Lease struct {
	// State is active, ending, expired or locked.
	State string `json:"state"`
	// Holder is the resource to extend: itself, or its topmost parent.
	Holder string `json:"holder"`
	// DeleteAt is zero until it has expired.
	DeleteAt time.Time `json:"delete_at"`
	// Waiting says why it cannot be shelved, brought back or deleted yet.
	Waiting string `json:"waiting"`
}

// Lock keeps a resource from deletion, replacement and expiry.
type Lock struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}
