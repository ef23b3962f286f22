package broker

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type updateBody struct {
	ServiceID   string       `json:"service_id"`
	PlanID      string       `json:"plan_id"`
	Parameters  spec.Values  `json:"parameters"`
	Maintenance *maintenance `json:"maintenance_info"`
}

func (b *broker) update(ctx context.Context, c *call) (answer, error) {
	var body updateBody
	if err := c.read(&body); err != nil {
		return answer{}, err
	}
	if err := require(field{"service_id", body.ServiceID}); err != nil {
		return answer{}, err
	}
	if _, isBool := body.Parameters[allowReplaceParameter].(bool); !isBool && body.Parameters[allowReplaceParameter] != nil {
		return answer{}, malformed("parameters.%s must be true or false.", allowReplaceParameter)
	}
	w, err := b.change(ctx, c, func(turn *intake.Turn) (work, error) {
		s, err := c.instance(turn.Reader)
		if err != nil {
			return work{}, err
		}
		if err := s.checkService(body.ServiceID); err != nil {
			return work{}, err
		}
		if s.pending(models.VerbUpdate) {
			return b.updateAgain(turn.Reader, s, &body)
		}
		return b.startUpdate(ctx, c, turn, s, &body)
	})
	return w.answer(""), err
}

// updateAgain holds a call against the pending request, whose spec a rollback may have taken from the resource.
func (b *broker) updateAgain(db models.Reader, s subject, body *updateBody) (work, error) {
	changes, err := db.ChangesWithSpecs(s.request.ID)
	if err != nil {
		return work{}, err
	}
	proposed := changes[0].Proposed.(*spec.Environment)
	wanted, err := b.amend(db, s.resource.Name, proposed, body)
	if err == nil && spec.Hash(wanted) != spec.Hash(proposed) {
		err = concurrent(s.resource)
	}
	return s.join(), err
}

func (b *broker) startUpdate(ctx context.Context, c *call, turn *intake.Turn, s subject, body *updateBody) (w work, err error) {
	if s.busy() {
		return w, concurrent(s.resource)
	}
	item, built := itemOf(s.resource), s.resource.State.Built()
	if item.Spec, err = b.amend(turn.Reader, item.Name, s.environment(), body); err != nil {
		return w, err
	}
	// A real change takes a failed delete back, as it may be what that needs, such as leave to purge a bucket.
	if (built || s.resource.Doomed) && spec.Hash(item.Spec) == spec.Hash(s.resource.Spec) {
		return w, s.checkIdle()
	}
	// A platform takes a failed update to have left the old plan, so it is rolled back.
	w, err = c.start(ctx, turn, models.VerbUpdate, s.operation.Scope, intake.Order{
		Items: []intake.Item{item}, RollBack: built, AllowReplace: body.Parameters[allowReplaceParameter] == true,
	})
	if code := models.CodeOf(err); code == models.CodeInvalid || code == models.CodeDestructiveChange {
		unsupported := refusalOf(err)
		unsupported.status, unsupported.UpdateRepeatable = http.StatusUnprocessableEntity, new(false)
		return w, unsupported
	}
	return w, err
}

// amend returns the spec with what the body names, and all else as it is. A null drops a parameter.
func (b *broker) amend(db models.Reader, name string, has *spec.Environment, body *updateBody) (*spec.Environment, error) {
	offered := b.Intake.Catalog()[has.Blueprint]
	version, err := b.Intake.BlueprintOf(db, has)
	if err = cmp.Or(err, body.Maintenance.check(offered)); err != nil {
		return nil, err
	}
	wanted := *has
	if body.PlanID != "" {
		if wanted.Plan, err = planNamed(body.PlanID, version, offered); err != nil {
			return nil, err
		}
	}
	if body.Maintenance != nil {
		version = offered
	}
	if version.Plan(wanted.Plan) == nil {
		return nil, refuse(http.StatusUnprocessableEntity, "Version %s of %s has no plan %s. Change the plan and upgrade in one update.",
			maintenanceOf(version.Version).Version, version.Name, wanted.Plan)
	}
	wanted.Parameters = spec.Values{}
	maps.Copy(wanted.Parameters, has.Parameters)
	maps.Copy(wanted.Parameters, body.Parameters)
	if version.Parameter(allowReplaceParameter) == nil {
		delete(wanted.Parameters, allowReplaceParameter)
	}
	faults := canonicalize(version, name, &wanted)
	for i, fault := range faults {
		if key, _ := strings.CutPrefix(fault.Location, "parameters."); has.Parameters[key] != nil && body.Parameters[key] == nil {
			faults[i].Message += " (the instance has it from before: null drops it)"
		}
	}
	return &wanted, faults.Err()
}
