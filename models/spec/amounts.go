package spec

import (
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Nova keeps memory in megabytes, in 32 bits.
const maxAmount = 2_000_000

// The keys of Amounts.
var (
	// QuotaKeys are those of a project's quota.
	QuotaKeys = []string{"servers", "vcpus", "ram_gb", "volume_gb", "public_ips"}
	// LimitKeys are those of a team's limits.
	LimitKeys = slices.Concat(QuotaKeys, []string{"identities", "vlans"})
)

// Amounts is how much of each thing there may be. What it leaves out, it has no say in.
type Amounts map[string]int

// Usage is how much of each thing there is, keyed as Amounts. Memory comes in fractions.
type Usage map[string]float64

// Validate reports each key that is not among those known, and each amount that is out of range.
func (a Amounts) Validate(known []string, report Report) {
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if !slices.Contains(known, key) {
			report(infra.Clip(key), "is not a known field%s", infra.Suggest(key, known))
		} else if a[key] < 0 || a[key] > maxAmount {
			report(key, "must be between 0 and %d, not %d", maxAmount, a[key])
		}
	}
}

// Max returns the greater of the two, key by key.
func (u Usage) Max(other Usage) Usage {
	if len(u) == 0 {
		return other
	}
	greater := maps.Clone(u)
	for key, amount := range other {
		greater[key] = max(greater[key], amount)
	}
	return greater
}
