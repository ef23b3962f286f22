package reach

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Verdict is how a check has come out.
type Verdict string

// The verdicts.
const (
	Fine  Verdict = "fine"
	Wrong Verdict = "wrong"
	// Unsure is for what the cloud's state cannot settle.
	Unsure Verdict = "unsure"
)

// Check is one thing that must hold for SSH to work.
type Check struct {
	Name    string  `json:"name" enum:"power,address,router,rules,key,cloud_init"`
	Verdict Verdict `json:"verdict" enum:"fine,wrong,unsure"`
	Finding string  `json:"finding"`
	Line    string  `json:"line,omitempty" doc:"The line of the console log that shows it"`
	Fix     *Fix    `json:"fix,omitempty"`
}

// Fix is what would put a check right.
type Fix struct {
	Summary  string `json:"summary"`
	Resource string `json:"resource" doc:"The resource to act on, or to edit"`
	// Order is nil if a person has to choose, in an edit of the resource.
	Order *intake.Order `json:"-"`
}

// Diagnosis has the checks in the order that a connection meets them.
type Diagnosis []Check

// Diagnose judges whether SSH to a server can work. It is a pure function.
func Diagnose(e Evidence) Diagnosis {
	named := func(name string, c Check) Check {
		c.Name = name
		return c
	}
	return Diagnosis{
		named("power", e.power()), named("address", e.address()), named("router", e.router()),
		named("rules", e.rules()), named("key", e.key()), named("cloud_init", e.cloudInit()),
	}
}

// First returns the first check that has this verdict, or nil.
func (d Diagnosis) First(verdict Verdict) *Check {
	if i := slices.IndexFunc(d, func(c Check) bool { return c.Verdict == verdict }); i >= 0 {
		return &d[i]
	}
	return nil
}

func found(verdict Verdict, format string, args ...any) Check {
	return Check{Verdict: verdict, Finding: fmt.Sprintf(format, args...)}
}

func (c Check) with(fix *Fix) Check {
	c.Fix = fix
	return c
}

func acting(summary string, action models.Action, r *models.Resource) *Fix {
	return &Fix{summary, r.Name, &intake.Order{Action: action, Items: []intake.Item{{Name: r.Name, IfMatch: r.ETag()}}}}
}

func repairing(r *models.Resource) *Fix { return acting("Repair "+r.Name, models.ActionRepair, r) }

// editing leads to the parent of a child, which alone changes it.
func editing(r *models.Resource) *Fix {
	if r.Parent != "" {
		return &Fix{Summary: "Edit " + r.Parent, Resource: r.Parent}
	}
	return &Fix{Summary: "Edit " + r.Name, Resource: r.Name}
}

func applying(summary string, items ...intake.Item) *Fix {
	return &Fix{summary, items[0].Name, &intake.Order{Items: items}}
}

func changed(r *models.Resource, to spec.Spec) intake.Item {
	return intake.Item{Name: r.Name, Spec: to, Description: r.Description, Labels: r.Labels, IfMatch: r.ETag()}
}

func (e *Evidence) power() Check {
	r, power := e.Server, e.Server.Outputs["power"]
	switch damage := e.damaged(r, "server", "boot_volume"); {
	case r.Doomed:
		return found(Wrong, "It is being deleted.")
	case r.State.Busy():
		return found(Unsure, "A request is at work on it.")
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case power == spec.Running:
		return found(Fine, "It is running.")
	case power == "" && r.Failure != nil:
		return found(Wrong, "%s", r.Failure.Message).with(repairing(r))
	case power == "":
		return found(Unsure, "The cloud has it between two states.")
	case power == "rescued":
		return found(Wrong, "It is in rescue, so it runs another system than its own.").with(acting("End the rescue", infra.Unrescue, r))
	case r.Parent == "" || r.Part != "":
		return found(Wrong, "It is %s.", power).with(acting("Start it", models.ActionStart, r))
	case power == spec.Shelved:
		return found(Wrong, "It was shelved outside Slipway, which does not start a pool's server: unshelve it in the cloud.")
	default: // a pool's server takes no start
		fix := acting("Start it with a hard reboot", infra.Reboot, r)
		fix.Order.Hard = true
		return found(Wrong, "It is %s.", power).with(fix)
	}
}
