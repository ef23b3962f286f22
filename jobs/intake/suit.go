package intake

import (
	"errors"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Unsuited says in a sentence why an action cannot be asked of a resource, as far as the resource
// alone tells, or is "". With it a caller can name all that an order would be refused for.
func Unsuited(action models.Action, resource *models.Resource) string {
	if lock := resource.Lease.Lock; action == models.ActionDelete && lock != nil {
		return resource.Name + " has been locked by " + lock.By + "."
	}
	if _, powers := action.Power(); powers && resource.Lease.Expired() && resource.Kind == spec.KindServer {
		return resource.Name + " has expired: extend its lease first."
	}
	if action == models.ActionDelete {
		return ""
	}
	if refusal, ok := errors.AsType[*models.Error](checkAction(action, resource)); ok {
		if len(refusal.Faults) > 0 {
			return refusal.Faults[0].Message + "."
		}
		return refusal.Message
	}
	if _, powers := action.Power(); powers && resource.Parent != "" && resource.Part == "" {
		return resource.Name + " belongs to " + resource.Parent + ", which keeps it running."
	}
	return ""
}
