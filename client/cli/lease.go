package cli

import (
	"strings"
	"time"

	"github.com/slipway-portal/slipway/client"
)

func describeLease(r *client.Resource) string {
	end, err := time.Parse(time.RFC3339, r.ExpiresAt)
	switch {
	case r.Lease == nil || r.Lock != nil || err != nil:
		return ""
	case r.Lease.State == "expired":
		return strings.TrimSpace("expired; deleted after " + timestamp(r.Lease.DeleteAt) + " unless " + r.Lease.Holder + " is extended. " + r.Lease.Waiting)
	default:
		return "expires " + timestamp(end)
	}
}

func describeLock(lock *client.Lock) string {
	if lock == nil {
		return ""
	}
	return timestamp(lock.At) + " by " + lock.By
}
