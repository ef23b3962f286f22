package kinds

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Intake makes an environment's parts with it, and its parts have the timeouts that count.
var environmentKind = Kind{
	Timeouts: minutes(15, 15, 15), Check: func(Resource, Report) {}, Objects: func(Resource) []Object { return nil }, Assess: assessEnvironment,
}

// Assessment is how a resource stands that is nothing but its children.
type Assessment struct {
	// Working are those that a request is at work on.
	Working []*models.Resource
	// Failure is that of the child which explains any others.
	Failure *models.Failure
	Damaged bool
	Outputs map[string]string
}

// assessEnvironment leaves out the children that are not parts, until they have to go with it.
func assessEnvironment(environment *models.Resource, children []*models.Resource) (a Assessment) {
	var failures []*models.Failure
	outputs := map[string]map[string]string{}
	for _, child := range children {
		if child.Part == "" && !environment.Doomed {
			continue
		}
		if outputs[child.Part] = child.Outputs; child.State.Busy() {
			a.Working = append(a.Working, child)
		}
		failures, a.Damaged = append(failures, child.Failure), a.Damaged || child.State == models.ResourceDegraded
	}
	a.Failure, a.Outputs = models.RootCause(failures), map[string]string{}
	if halt := haltOf(children); halt != "" {
		a.Outputs["power"] = halt
	}
	for name, formula := range environment.Formulas {
		if value := evaluate(formula, outputs); value != "" {
			a.Outputs[name] = value
		}
	}
	return a
}

// haltOf is the power that all of an environment's own servers have, spec.PartlyStopped, or "" while they all run.
func haltOf(children []*models.Resource) (halt string) {
	for _, child := range children {
		switch power := child.Outputs["power"]; {
		case child.Kind != spec.KindServer || child.Part == "" || power == "":
		case halt == "" || halt == power:
			halt = power
		default:
			return spec.PartlyStopped
		}
	}
	if halt == spec.Running {
		return ""
	}
	return halt
}

// evaluate is "" while any output that goes into the formula is missing.
func evaluate(formula models.Formula, outputs map[string]map[string]string) string {
	if slices.ContainsFunc(formula, func(t models.Term) bool { return t.Part != "" && outputs[t.Part][t.Output] == "" }) {
		return ""
	}
	var value strings.Builder
	for _, term := range formula {
		value.WriteString(term.Text + outputs[term.Part][term.Output])
	}
	return value.String()
}
