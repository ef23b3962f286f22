package web

import (
	"github.com/slipway-portal/slipway/models/spec"
)

// asCode takes the draft once intake has tidied its specs.
func (e *editor) asCode(d *draft) asCode {
	code := asCode{team: e.team.Name, order: d.order()}
	code.order.RollBack = e.holds("roll_back", ticked)
	if environment, ok := d.items[0].Spec.(*spec.Environment); ok {
		shown := *environment
		shown.Parameters, shown.Overrides = withoutPrivateKeys(shown.Parameters), withoutPrivateKeys(shown.Overrides)
		for _, p := range e.blueprint.Parameters {
			if _, given := environment.Parameters[p.Name]; given && (p.Secret || shown.Parameters[p.Name] == nil) {
				delete(shown.Parameters, p.Name)
				code.withheld = append(code.withheld, p.Name)
			}
		}
		code.order.Items[0].Spec = &shown
	}
	if code.withheld != nil {
		return code // sent without its secrets, it would destroy other things than were confirmed
	}
	return code.confirming(e.form, e.losses)
}

// withoutPrivateKeys returns a copy.
func withoutPrivateKeys(values spec.Values) spec.Values {
	kept := spec.Values{}
	for key, value := range values {
		if !spec.HoldsPrivateKey(dataText(value)) {
			kept[key] = value
		}
	}
	return kept
}
