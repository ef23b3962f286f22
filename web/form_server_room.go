package web

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// machines is how many servers of the chosen size the form stands for.
func (e *editor) machines() int {
	if e.kind != spec.KindPool {
		return max(1, e.several())
	}
	field := "replicas"
	if e.Get("sizing") == autoscaled {
		field = "autoscale.max"
	}
	n, _ := strconv.Atoi(e.or(field, ""))
	return min(max(0, n), spec.MaxReplicas)
}

// overBounds says why there is no room for a size, if there is none.
func (e *editor) overBounds(flavor infra.Flavor) string {
	var had spec.Usage
	if e.former != nil {
		return "" // what its servers have now is not known here, and the quota's panel tells
	} else if e.stored != nil {
		had = e.stored.Uses
	}
	needs, more := "Needs", ""
	if e.machines() > 1 {
		needs = fmt.Sprint(e.machines(), " of these need")
	}
	if len(had) > 0 {
		more = " more"
	}
	for _, b := range e.bounds() {
		for _, size := range []struct {
			quota  string
			amount int
			format func(int) string
		}{
			{"vcpus", flavor.VCPUs, func(n int) string { return counted(n, "vCPU") }},
			{"ram_mb", flavor.RAMMB, func(mb int) string { return memory(mb) + " RAM" }},
		} {
			at := slices.IndexFunc(b.quotas, func(q infra.Quota) bool { return q.Name == size.quota && q.Limit >= 0 })
			if at < 0 {
				continue
			}
			if added, left := size.amount*e.machines()-amountOf(had, size.quota), max(0, b.quotas[at].Limit-b.quotas[at].Used); added > left {
				return fmt.Sprintf("%s %s%s, and %s has %s left", needs, size.format(added), more, b.owner, size.format(left))
			}
		}
	}
	return ""
}
