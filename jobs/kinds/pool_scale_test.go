package kinds_test

import (
	"slices"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestRescale(t *testing.T) {
	const missing, unsampled = -1, -2
	// Readings are 15 seconds apart, so 21 of them span five minutes.
	times := func(n, connections int) []int { return slices.Repeat([]int{connections}, n) }
	a := &spec.Autoscale{Min: 2, Max: 30, ConnectionsPerServer: 100}
	for _, c := range []struct {
		reason     string
		size, want int
		load       []int
	}{
		{"10% over is inside the band", 10, 10, []int{1100}},
		{"any more is not", 10, 12, []int{1101}},
		{"10% under is inside the band", 10, 10, times(21, 900)},
		{"any less is not", 10, 9, times(21, 899)},
		{"a small pool grows by four at most", 2, 6, []int{5000}},
		{"a large one doubles at most", 10, 20, []int{5000}},
		{"never above max", 25, 30, []int{5000}},
		{"never below min, and an idle pool is no missing one", 10, 2, times(21, 0)},
		{"growing needs no history", 2, 3, []int{missing, 300}},
		{"shrinking waits five minutes", 10, 10, times(20, 100)},
		{"and goes to the most that they called for", 10, 7, slices.Concat(times(10, 100), []int{650}, times(10, 100))},
		{"a peak that is older has no say", 10, 2, append([]int{1000}, times(21, 100)...)},
		{"an old peak never makes it grow", 10, 10, append([]int{3000}, times(20, 100)...)},
		{"missing statistics change nothing", 10, 10, append(times(30, 100), missing)},
		{"a failed reading starts the wait again", 10, 10, slices.Concat(times(30, 100), []int{missing}, times(20, 100))},
		{"until five more minutes have passed", 10, 2, append([]int{missing}, times(21, 100)...)},
		{"so does a time with no readings", 10, 10, slices.Concat(times(30, 100), times(4, unsampled), times(2, 100))},
		{"but not a late one", 10, 2, slices.Concat(times(30, 100), times(1, unsampled), times(2, 100))},
	} {
		var samples []models.Sample
		for i, connections := range c.load {
			s := models.Sample{TakenAt: time.Time{}.Add(time.Duration(i) * models.SampleInterval)}
			switch connections {
			case unsampled:
				continue
			case missing:
				s.Problem = "none"
			default:
				s.Recommended = kinds.Recommend(a, c.size, connections)
			}
			samples = append(samples, s)
		}
		if got := kinds.Rescale(c.size, samples); got != c.want {
			t.Errorf("%s: from %d to %d, want %d", c.reason, c.size, got, c.want)
		}
	}
}
