package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Never is the expires_at of what is to have no lease.
const Never = "never"

// LongestLease bounds every lease, which keeps a mistyped year from passing.
const LongestLease = 3650 * day

// LeasedKinds get their team's default lease, and are held to its maximum. They are those that run:
// data and networks expire only if someone says so.
var LeasedKinds = []Kind{KindServer, KindPool, KindDatabase, KindEndpoint, KindEnvironment}

// Leased reports whether the kind is one of LeasedKinds.
func (k Kind) Leased() bool { return slices.Contains(LeasedKinds, k) }

// Expiry is an expires_at as it was asked for: a moment, a time from now or, with neither, never.
type Expiry struct {
	At    time.Time
	After time.Duration
}

// ParseExpiry reads a time with its zone, a date (whose end in UTC is meant), a duration or "never".
func ParseExpiry(text string) (Expiry, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, Never) {
		return Expiry{}, nil
	}
	if after, err := ParseDuration(text); err == nil {
		return Expiry{After: after}, nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return Expiry{At: date.Add(day - time.Second)}, nil
	}
	stamp := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, zone := range []string{"Z07:00", " Z07:00", "Z0700", " UTC"} {
			if at, err := time.Parse(clock+zone, stamp); err == nil && !at.IsZero() {
				return Expiry{At: at.UTC().Truncate(time.Microsecond)}, nil
			}
		}
		if _, err := time.Parse(clock, stamp); err == nil {
			return Expiry{}, fmt.Errorf("%q has no time zone: add Z for UTC, or an offset such as +01:00", infra.Clip(text))
		}
	}
	return Expiry{}, fmt.Errorf("%q is not a time such as 2030-01-31T18:00:00Z, a date, a duration such as 7d, or never", infra.Clip(text))
}

// From returns the moment that is meant, or nil for never.
func (e Expiry) From(now time.Time) *time.Time {
	switch {
	case e.After > 0:
		return new(now.Add(e.After).Truncate(time.Microsecond))
	case e.At.IsZero():
		return nil
	default:
		return &e.At
	}
}

// String is the same for all spellings of one expiry.
func (e Expiry) String() string {
	switch {
	case e.After > 0:
		return FormatDuration(e.After)
	case e.At.IsZero():
		return Never
	default:
		return e.At.Format(time.RFC3339Nano)
	}
}
