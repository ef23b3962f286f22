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

// asServer is the pool as one of its servers.
func (r Resource) asServer() Resource {
	s, was := specs[spec.Pool](r)
	// A changed spec makes every server anew, so all that they are made from must still be on offer.
	if r.Spec, r.Was = &s.Server, nil; spec.Hash(s.Server) == spec.Hash(was.Server) {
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

// poolUpkeep leaves a pool whose roll has stopped as it is, for as long as it has servers enough.
func poolUpkeep(r Resource) (models.Action, time.Time) {
	s, _ := specs[spec.Pool](r)
	ready, size := CountReady(r.Children), s.Size(r.Stored.Scale)
	switch {
	// One that has failed to grow must still be able to shrink.
	case r.Stored.State == models.ResourceFailed && s.Autoscale != nil && !Rolling(r.Stored, r.Children):
		return models.ActionScale, r.Now
	case r.Stored.State == models.ResourceFailed && ready >= size || ready == size && ready == len(r.Children):
		return "", time.Time{}
	case ready < len(r.Children) || s.Autoscale == nil:
		return models.ActionHeal, r.Now
	default:
		return models.ActionScale, r.Now
	}
}

func poolOutputs(hash string, groups ...[]Child) map[string]string {
	var names []string
	for _, group := range groups {
		for _, child := range group {
			names = append(names, child.Name)
		}
	}
	slices.Sort(names)
	return map[string]string{"servers": strings.Join(names, ", "), ConfigHash: hash}
}
