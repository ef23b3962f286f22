package intake

import (
	"errors"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkAction says why an action cannot be asked of a resource.
func checkAction(action models.Action, resource *models.Resource) error {
	switch server, _ := resource.Spec.(*spec.Server); {
	case resource.Doomed:
		return models.Errorf(models.CodeConflict, "%s is being deleted, so there is nothing to %s. To keep it, apply its spec again.", resource.Name, verbOf(action))
	case action.OnLease():
		return checkLeaseAction(action, resource)
	case action != models.ActionRepair && slices.Contains(models.AskedActions, action) && !slices.Contains(kinds.Of(resource.Kind).Actions, action):
		return models.Invalid("action", "%s is %s, which has nothing to %s", resource.Name, resource.Kind.WithArticle(), verbOf(action))
	case action == infra.Rescue && server.BootsFromVolume():
		return models.Errorf(models.CodeConflict, "%s boots from a volume, so it cannot be rescued. To get at its files, "+
			"take a snapshot of it, make a volume with that as its image, and attach that to another server.", resource.Name)
	default:
		return nil
	}
}

func verbOf(action models.Action) string {
	if action == infra.ConsoleLog || action == infra.Console {
		return "show a console of"
	}
	return string(action)
}

// validateAction checks what only some actions take.
func (o *Order) validateAction() {
	if o.Hard && o.Action != infra.Reboot {
		o.Faults.Add("hard", "goes only with a reboot")
	}
	if o.Lines != 0 && o.Action != infra.ConsoleLog {
		o.Faults.Add("lines", "goes only with console_log")
	} else if o.Lines < 0 || o.Lines > maxLogLines {
		o.Faults.Add("lines", "must be between 1 and %d", maxLogLines)
	}
	if o.Image = strings.TrimSpace(o.Image); o.Image != "" && o.Action != models.ActionRebuild {
		o.Faults.Add("image", "goes only with a rebuild")
	} else if err := spec.CheckText(o.Image, 255); err != nil {
		o.Faults.Add("image", "%v", err)
	}
	if o.ExpiresAt != "" && o.Action != models.ActionExtend {
		o.Faults.Add("expires_at", "goes only with extend, or else on each resource")
	} else if _, err := spec.ParseExpiry(o.ExpiresAt); err != nil && o.ExpiresAt != "" {
		o.Faults.Add("expires_at", "%v", err)
	}
	if o.Action.IsDeed() && len(o.Items) > 1 {
		o.Faults.Add("resources", "%s takes one server: send a request for each", o.Action)
	}
}

// act gives an entry the spec that the order's action means for its stored server.
func (p *planner) act(e *entry) error {
	stored, isServer := e.stored.Spec.(*spec.Server)
	power, powers := p.order.Action.Power()
	e.redone = isServer && (p.order.Action == models.ActionExpire || p.order.Action == models.ActionResume)
	if !isServer || !powers && p.order.Action != models.ActionRebuild {
		return nil
	}
	server := *stored
	if e.Spec = &server; powers {
		server.Power, e.redone = power, true
		return nil
	}
	if p.order.Image != "" && server.BootVolume == "" {
		server.Image = p.order.Image
	}
	rows, err := p.db.Objects(e.id)
	for _, row := range rows {
		// A retry spares what has been made anew, and does not take back what was to go.
		if row.Wanted == (e.retried == nil) && row.MayExist() && (row.Key() == "server" || row.Key() == "boot_volume") {
			p.casualties = append(p.casualties, row.ID)
		}
	}
	return err
}

// spares reports whether the order leaves a part of an environment as its blueprint has it.
func (o *Order) spares() bool {
	_, powers := o.Action.Power()
	return powers || o.Action.Tends() || o.Action == models.ActionRebuild && o.Image == ""
}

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
