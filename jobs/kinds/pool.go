package kinds

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// ConfigHash is the label, and the output, that tells which spec a pool's server was made from.
const ConfigHash = "config_hash"

var poolKind = Kind{
	Timeouts: minutes(45, 180, 30), Check: checkPool, Objects: func(Resource) []Object { return nil }, Uses: poolUses,
	Upkeep: poolUpkeep, Brood: poolBrood, Forecast: poolForecast,
}

// asServer is the pool as one of its servers.
func (r Resource) asServer() Resource {
	s, was := specs[spec.Pool](r)
	// A changed spec makes every server anew, so all that they are made from must still be on offer.
	if r.Spec, r.Was = &s.Server, nil; s.ConfigHash("") == was.ConfigHash("") {
		r.Was = &was.Server
	}
	return r
}

func checkPool(r Resource, report Report) {
	checkServer(r.asServer(), func(field string, err error) {
		if field != "" {
			field = "server." + field
		}
		report(field, err)
	})
}

// poolUses counts the pool at its largest, so that neither healing nor autoscaling can meet a limit.
func poolUses(r Resource) spec.Usage {
	s, _ := specs[spec.Pool](r)
	uses := serverUses(r.asServer())
	for key, amount := range uses {
		if amount != Unknown {
			uses[key] = amount * float64(s.Size(spec.MaxReplicas))
		}
	}
	return uses
}

// poolUpkeep leaves alone the failed new servers of a roll that has stopped: they tell why it did.
func poolUpkeep(r Resource) (models.Action, time.Time) {
	s, _ := specs[spec.Pool](r)
	ready, size, failed := CountReady(r.Children), s.Size(r.Stored.Scale), r.Stored.State == models.ResourceFailed
	switch {
	case r.Expired:
		return "", time.Time{}
	case slices.ContainsFunc(r.Children, func(c Child) bool { return !c.sound() && (c.ReadyAt != nil && !c.Doomed || !failed) }):
		return models.ActionHeal, r.Now
	// One that has failed to grow must still be able to shrink.
	case s.Autoscale != nil && (failed || ready != size) && !Rolling(r.Stored, r.Children):
		return models.ActionScale, r.Now
	// What it failed of may since have been put right.
	case ready < size || !Rolling(r.Stored, r.Children) && (failed || ready > size):
		return models.ActionHeal, r.Now
	default:
		return "", time.Time{}
	}
}

func poolOutputs(r Resource, removed []string) map[string]string {
	s, _ := specs[spec.Pool](r)
	var names []string
	for _, child := range r.Children {
		if !child.Doomed && !slices.Contains(removed, child.Name) {
			names = append(names, child.Name)
		}
	}
	slices.Sort(names)
	return map[string]string{"servers": strings.Join(names, ", "), ConfigHash: s.ConfigHash(r.Stored.Salt)}
}
