package web

import "github.com/slipway-portal/slipway/models/spec"

func (e *editor) title() string {
	switch {
	case e.upgrading():
		return "Upgrade " + e.stored.Name
	case e.stored != nil:
		return "Edit " + e.stored.Name
	case e.blueprint != nil:
		return e.blueprint.Title
	default:
		return "New " + noun(e.kind)
	}
}

func (e *editor) lead() string {
	switch {
	case e.upgrading():
		return "The plan shows what the new version does to each part. Nothing is destroyed unless you confirm it."
	case e.stored != nil && e.kind == spec.KindPool:
		return "The plan shows what a change does to its servers."
	case e.stored != nil:
		return "The plan shows what a change does. Nothing is destroyed unless you confirm it."
	case e.model != nil:
		return e.likeLead()
	case e.blueprint != nil:
		return e.blueprint.Description
	default:
		return kindForms[e.kind].purpose()
	}
}

// action is the button that submits the form.
func (e *editor) action() (weight, string) {
	switch {
	case e.upgrading() && e.losses != nil:
		return danger, "Upgrade all the same"
	case e.upgrading():
		return primary, "Upgrade"
	case e.losses != nil:
		return danger, "Replace and save"
	case e.stored != nil:
		return primary, "Save changes"
	case e.kind == spec.KindSnapshot:
		return primary, "Take the snapshot"
	case e.several() > 0:
		return primary, "Create " + counted(e.several(), noun(e.kind))
	default:
		return primary, "Create " + noun(e.kind)
	}
}

// planHeading keeps the word plan, on a blueprint's form, for the plans that it has.
func (e *editor) planHeading() string {
	switch {
	case e.blueprint == nil:
		return "Plan"
	case e.stored == nil:
		return "What will be made"
	default:
		return "What will change"
	}
}
