package kinds

import (
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// These are the defaults of Kubernetes' horizontal autoscaler.
const (
	tolerancePercent = 10
	// ScaleDownWindow is how long the load must have been low before a pool shrinks.
	ScaleDownWindow = 5 * time.Minute
	// A pool grows at one reading by this many servers, or doubles if that is more.
	scaleUpServers = 4
)

// Recommend is the size that a load calls for, in a pool that has this one.
func Recommend(a *spec.Autoscale, size, connections int) int {
	capacity := size * a.ConnectionsPerServer
	if 100*max(connections-capacity, capacity-connections) > tolerancePercent*capacity {
		size = (connections + a.ConnectionsPerServer - 1) / a.ConnectionsPerServer
	}
	return min(max(size, a.Min), a.Max)
}

// Rescale is the size that a pool is to go to, given its samples: oldest first, and the last of now.
// It grows at once, and shrinks to the most that was called for in an unbroken ScaleDownWindow.
func Rescale(size int, samples []models.Sample) int {
	now := samples[len(samples)-1]
	if now.Problem == "" && now.Recommended >= size {
		return min(now.Recommended, size+max(size, scaleUpServers))
	}
	most, later := 0, now.TakenAt
	for _, s := range slices.Backward(samples) {
		if s.Problem != "" || later.Sub(s.TakenAt) > models.SampleGap {
			break
		}
		if most, later = max(most, s.Recommended), s.TakenAt; now.TakenAt.Sub(s.TakenAt) >= ScaleDownWindow {
			return min(size, most)
		}
	}
	return size
}

// Rolling reports whether a pool has servers of another spec than its own: a roll is under way, or has stopped.
func Rolling(pool *models.Resource, children []Child) bool {
	hash := pool.Spec.(*spec.Pool).ConfigHash(pool.Salt)
	return slices.ContainsFunc(children, func(c Child) bool { return c.Labels[ConfigHash] != hash })
}
