package intake

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// enterParts adds what each environment of the order is made of, and what it no longer is. They are
// planned with the order and for its actor, so a blueprint can do nothing that they could not ask for.
func (p *planner) enterParts() error {
	for _, e := range slices.Clone(p.entries) {
		wanted, ok := e.Spec.(*spec.Environment)
		if !ok || e.deleting || e.kind() != spec.KindEnvironment || p.faults.Covers(e.location("spec.blueprint")) {
			continue
		}
		if err := p.chooseBlueprint(e, wanted); err != nil {
			return err
		}
		if e.blueprint == nil {
			continue
		}
		rendering := e.blueprint.Render(e.Name, wanted, func(field, format string, args ...any) { p.faults.Add(e.location("spec."+field), format, args...) })
		if rendering == nil || p.faults.Covers(e.location("name")) {
			continue
		}
		if err := p.enterRendering(e, rendering); err != nil {
			return err
		}
		if len(p.entries) > maxWithParts {
			return models.Errorf(models.CodeTooLarge, "With the parts of its environments, the request has more than %d resources, which is the most. Split it.", maxWithParts)
		}
	}
	return nil
}

func (p *planner) enterRendering(whole *entry, rendering *blueprint.Rendering) error {
	parent := whole.stored
	if parent == nil {
		if whole.Identity == "" && !whole.inPortal && !whole.blueprint.Housed() {
			whole.Identity = p.team.Identity
		}
		parent = &models.Resource{ID: whole.id, Name: whole.Name, Owner: p.actor.Name, Cloud: whole.Cloud, Region: whole.Region, Identity: whole.Identity}
	}
	whole.formulas, whole.housed = rendering.Formulas, true
	var names []string
	for _, part := range rendering.Parts {
		names = append(names, part.Name)
	}
	children, err := p.db.Children(whole.id)
	if err := errors.Join(err, p.load(names)); err != nil {
		return err
	}
	inPortal := slices.ContainsFunc(children, func(c *models.Resource) bool { return c.Part != "" && c.Identity == "" && c.Kind != spec.KindIdentity })
	for _, part := range rendering.Parts {
		if p.checkPartName(whole, part) {
			e := p.partEntry(whole, parent, part)
			// Where all has been in identities of its own, a part that an upgrade adds goes where any resource would.
			e.housed = whole.stored == nil || inPortal
			p.enterPart(whole, e)
		}
	}
	for _, child := range children {
		if child.Part != "" && !slices.Contains(names, child.Name) && p.byName[child.Name] == nil {
			dropped := takenAlong(child)
			dropped.deleting, dropped.parent, p.stored[child.Name] = true, parent, child
			p.enterPart(whole, dropped)
		}
	}
	return nil
}

func (p *planner) enterPart(whole, part *entry) {
	whole.parts = append(whole.parts, part)
	p.enter(part)
}

func (p *planner) checkPartName(whole *entry, part *blueprint.Part) bool {
	at := whole.location("name")
	switch stored := p.stored[part.Name]; {
	case spec.CheckName(part.Name) != nil:
		p.faults.Add(at, "is too long for %s, which adds -%s to it: the most is %d characters", whole.blueprint.Name, part.Key, spec.MaxNameLength-len(part.Key)-1)
	case p.byName[part.Name] != nil:
		p.faults.Add(at, "would make %s, which this request also has: choose another name", part.Name)
	case stored != nil && (stored.ParentID != whole.id || stored.Part != part.Key):
		p.faults.Add(at, "would make %s, which the team already has: choose another name", part.Name)
	default:
		return true
	}
	return false
}

func (p *planner) partEntry(whole *entry, parent *models.Resource, part *blueprint.Part) *entry {
	e := &entry{id: p.newID(part.Name), stored: p.stored[part.Name], along: true, rendered: part, Item: Item{
		Name: part.Name, Spec: part.Spec, Description: part.Description, Identity: part.Identity, parent: parent, part: part.Key,
	}}
	if len(whole.Labels)+len(part.Labels) > 0 {
		e.Labels = map[string]string{}
		maps.Copy(e.Labels, whole.Labels)
		maps.Copy(e.Labels, part.Labels)
	}
	if e.Identity == "" && part.Spec.Kind() != spec.KindIdentity {
		e.Identity = parent.Identity
	}
	if e.stored != nil {
		e.id = e.stored.ID
	} else if d := spec.DeferralOf(part.Spec); d != nil && d.ByRegion && !d.Allows(parent.Region) {
		e.Cloud = parent.Cloud
	} else {
		e.Cloud, e.Region = parent.Cloud, parent.Region
	}
	// A server that somebody has stopped stays so, unless the blueprint has a say.
	if server, ok := part.Spec.(*spec.Server); ok && server.Power == "" && e.stored != nil && e.stored.Kind == spec.KindServer {
		server.Power = e.stored.Spec.(*spec.Server).Power
	}
	if whole.retried != nil {
		e.retried = new(models.Change) // it keeps the leave to replace that its environment had
	}
	for _, fault := range part.Faults {
		p.faults.Add(e.location(fault.Location), "%s", fault.Message)
	}
	e.validate(e.Name, &p.faults)
	return e
}

// noteDroppedParts counts what goes with the parts that an environment no longer has. A rollback
// drops only what its request has made. Leave that was given to a request that has stopped is only its retry's.
func (p *planner) noteDroppedParts() {
	for _, e := range p.entries {
		whole, holds := p.environmentOf(e), kinds.LostWith(e.kind())
		if whole == nil || !e.deleting || holds == "" || p.order.Action == models.ActionRollback {
			continue
		}
		if !e.newGeneration() && (e.stored.State != models.ResourceFailed || whole.retried != nil) {
			continue
		}
		for _, row := range e.objects {
			if row.Key() == string(e.kind()) && row.MayExist() && row.State != models.ObjectDeleting && row.Damage != models.DamageLost {
				p.graph.losses = append(p.graph.losses, loss{row, "removed", holds})
			}
		}
	}
}

// environmentOf returns the environment of the order that an entry, which may be nil, is inside.
func (p *planner) environmentOf(e *entry) *entry {
	for e != nil && e.parentName() != "" {
		if e = p.byName[e.parentName()]; e != nil && e.blueprint != nil {
			return e
		}
	}
	return nil
}

// blameEnvironments moves the faults of parts to the fields of the order that they come from.
func (p *planner) blameEnvironments(err error) error {
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok || refusal.Code != models.CodeInvalid && refusal.Code != models.CodeDestructiveChange {
		return err
	}
	var faults models.Faults
	for _, fault := range refusal.Faults {
		name, field, _ := strings.Cut(fault.Location, ".")
		part := p.byName[name]
		switch whole := p.environmentOf(part); {
		case whole == nil || part.at != "":
			faults = append(faults, fault)
		case field == "":
			faults = append(faults, models.Fault{Location: whole.at, Message: fault.Message})
		case part.rendered == nil || !strings.HasPrefix(field, "spec.") && field != "kind":
			faults.Add(whole.location(field), "%s", fault.Message)
		default:
			blamed := part.rendered.Blame(models.Fault{Location: field, Message: fault.Message})
			faults.Add(whole.location("spec."+blamed.Location), "%s", blamed.Message)
		}
	}
	if refusal.Code == models.CodeInvalid && len(faults) < len(refusal.Faults) {
		return faults.Err()
	}
	refusal.Faults = faults
	return err
}
