package blueprint

import (
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Part is one resource of an environment.
type Part struct {
	// Key is its name in the blueprint, and Name that in the team.
	Key, Name string
	// Identity is the name of the part whose project it is in, if not the environment's.
	Identity    string
	Description string
	Labels      map[string]string
	Spec        spec.Spec
	// Faults were found in reading it, at locations such as "spec.size_gb".
	Faults models.Faults

	lines datafile.Lines
	// origins has, by location, the field of the environment's spec that a value comes from.
	origins map[string]string
}

// Blame turns a fault in the part, at a location such as "spec.flavor", into one in the field of
// the environment's spec that can put it right.
func (p *Part) Blame(fault models.Fault) models.Fault {
	switch origin := p.origin(fault.Location); origin {
	case "":
		return models.Fault{Location: "blueprint", Message: p.tell(fault)}
	case "plan":
		return models.Fault{Location: origin, Message: p.tell(fault)}
	default:
		return models.Fault{Location: origin, Message: fault.Message}
	}
}

func (p *Part) tell(fault models.Fault) string {
	if field, ok := strings.CutPrefix(fault.Location, "spec."); ok {
		return "in " + p.Name + ", " + field + ": " + fault.Message
	}
	return "in " + p.Name + ": " + fault.Message
}

// origin is "" for a value that is the blueprint's own.
func (p *Part) origin(location string) string {
	for location != "" && p.origins[location] == "" {
		location = location[:max(0, strings.LastIndexAny(location, ".["))]
	}
	return p.origins[location]
}

func (p *Part) decode(body *datafile.Node, kind spec.Kind) {
	var file struct {
		Description string            `json:"description"`
		Labels      map[string]string `json:"labels"`
		Spec        *datafile.Node    `json:"spec"`
	}
	d := datafile.NewDecoder()
	d.Fill(body, "", datafile.FieldsOf(&file))
	if p.Spec = spec.New(kind); file.Spec != nil {
		d.Fill(file.Spec, "spec", datafile.FieldsOf(p.Spec))
	}
	p.Description, p.Labels, p.Faults, p.lines = file.Description, file.Labels, d.Faults, d.Lines
}
