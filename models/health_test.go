package models_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

func TestAServicesCondition(t *testing.T) {
	calls := func(slot, calls, errors, streak int) infra.CallStats {
		stats := infra.CallStats{CallCount: infra.CallCount{Calls: calls, Errors: errors}, Streak: streak}
		stats.Slots[slot] = stats.CallCount
		return stats
	}
	const latest = infra.CallSlots - 1
	for _, c := range []struct {
		why     string
		service infra.Service
		stats   infra.CallStats
		problem string
		want    models.Condition
	}{
		{"nothing is known against it", infra.Compute, infra.CallStats{}, "", models.ConditionHealthy},
		{"its errors were minutes ago", infra.Compute, calls(0, 10, 9, 0), "", models.ConditionHealthy},
		{"some calls fail", infra.Compute, calls(latest, 10, 1, 1), "", models.ConditionDegraded},
		{"its latest calls failed", infra.Compute, calls(latest, 100, 3, 3), "", models.ConditionFailing},
		{"a call hangs", infra.Compute, infra.CallStats{Open: 1, OldestOpen: time.Minute}, "", models.ConditionSlow},
		{"another process could not read it", infra.Compute, infra.CallStats{}, "down", models.ConditionFailing},
		{"it has answered since", infra.Compute, calls(latest, 1, 0, 0), "down", models.ConditionDegraded},
		{"Keystone answers, but refuses the password", "", calls(latest, 1, 0, 0), "refused", models.ConditionFailing},
	} {
		if got := (models.ServiceHealth{Service: c.service, CallStats: c.stats, Problem: c.problem}).Condition(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}
