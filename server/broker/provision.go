package broker

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type provisionBody struct {
	ServiceID    string       `json:"service_id"`
	PlanID       string       `json:"plan_id"`
	Organization string       `json:"organization_guid"`
	Space        string       `json:"space_guid"`
	Context      spec.Values  `json:"context"`
	Parameters   spec.Values  `json:"parameters"`
	Maintenance  *maintenance `json:"maintenance_info"`
}

func (body *provisionBody) scope() string { return spec.Hash([]string{body.Organization, body.Space}) }

func (b *broker) provision(ctx context.Context, c *call) (answer, error) {
	var body provisionBody
	if err := c.read(&body); err != nil {
		return answer{}, err
	}
	if err := require(
		field{"service_id", body.ServiceID}, field{"plan_id", body.PlanID}, field{"organization_guid", body.Organization}, field{"space_guid", body.Space},
	); err != nil {
		return answer{}, err
	}
	w, err := b.change(ctx, c, func(turn *intake.Turn) (work, error) {
		s, err := find(turn.Reader, c.key, "")
		if err != nil {
			return work{}, err
		}
		if s.resource != nil {
			same, err := b.sameInstance(turn.Reader, s, &body)
			if err != nil {
				return work{}, err
			}
			return c.createAgain(ctx, turn, s, same)
		}
		item, err := b.newInstance(c, &body)
		if err != nil {
			return work{}, err
		}
		return c.start(ctx, turn, models.VerbCreate, body.scope(), intake.Order{Items: []intake.Item{item}})
	})
	return w.answer(c.dashboard(ctx, w.name)), err
}

func (b *broker) newInstance(c *call, body *provisionBody) (item intake.Item, err error) {
	offered, err := b.offered(body.ServiceID)
	if err != nil {
		return item, err
	}
	planName, err := planNamed(body.PlanID, offered)
	if err = cmp.Or(err, body.Maintenance.check(offered)); err != nil {
		return item, err
	}
	given, _ := body.Context["instance_name"].(string)
	return intake.Item{
		Name: instanceName(given, offered), IfNoneMatch: "*",
		Description: fmt.Sprintf("The service instance %s, made through the broker.", printable(c.key.InstanceID)),
		Spec:        &spec.Environment{Blueprint: offered.Name, Plan: planName, Parameters: body.Parameters},
	}, nil
}

// sameInstance goes by the instance's own version of its blueprint, so that a repeat outlives the catalog.
func (b *broker) sameInstance(db models.Reader, s subject, body *provisionBody) (bool, error) {
	has := s.environment()
	if body.ServiceID != serviceID(has.Blueprint) || body.PlanID != planID(has.Blueprint, has.Plan) || body.scope() != s.operation.Scope {
		return false, nil
	}
	if body.Maintenance != nil && *body.Maintenance != maintenanceOf(has.Version) {
		return false, body.Maintenance.check(b.Intake.Catalog()[has.Blueprint])
	}
	version, err := b.Intake.BlueprintOf(db, has)
	if err != nil {
		return false, err
	}
	asked := *has
	asked.Parameters = body.Parameters
	return len(canonicalize(version, s.resource.Name, &asked)) == 0 && spec.Hash(&asked) == spec.Hash(has), nil
}

// canonicalize makes a spec as intake would store it, as far as its blueprint finds no fault in it.
func canonicalize(version *blueprint.Blueprint, name string, e *spec.Environment) (faults models.Faults) {
	if e.Validate(faults.Add); len(faults) == 0 {
		version.Render(name, e, faults.Add)
	}
	return faults
}

const (
	suffixLength = 6
	longestStem  = 24
)

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// instanceName is what the platform's user has called it, or else the blueprint, with room left for its parts' names.
func instanceName(given string, b *blueprint.Blueprint) string {
	room := longestStem
	for _, part := range b.Resources {
		room = min(room, spec.MaxNameLength-len(blueprint.PartName("-", part.Name))-suffixLength)
	}
	stem := cmp.Or(strings.Trim(notInAName.ReplaceAllString(strings.ToLower(given), "-"), "-"), b.Name)
	return uniqueName(strings.TrimRight(stem[:min(len(stem), max(room, 1))], "-"))
}

func uniqueName(stem string) string { return stem + "-" + strings.ToLower(rand.Text()[:suffixLength]) }
