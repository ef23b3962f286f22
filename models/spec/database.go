package spec

import (
	"cmp"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// MySQL is the one engine.
const MySQL = "mysql"

// Database is a managed database server, with one database and one user.
type Database struct {
	Flavor  string `json:"flavor" example:"m1.small" doc:"Its size, by name or ID"`
	SizeGB  int    `json:"size_gb" minimum:"1" doc:"Its disk, which can grow and never shrinks"`
	Network string `json:"network" doc:"A routed network of the team, where it gets its address"`
	Engine  string `json:"engine,omitempty" enum:"mysql"`
	Version string `json:"version,omitempty" example:"8.0" doc:"A version of the engine that the cloud offers; its default unless set"`
	Zone    string `json:"zone,omitempty" doc:"The cloud's choice unless set"`

	Binding      string   `json:"binding,omitempty" enum:"immediate,wait_for_first_consumer" doc:"Whether it is made at once, or in the zone of the first server that uses it"`
	AllowedZones []string `json:"allowed_zones,omitempty" doc:"Where it may go, if it waits; anywhere unless set"`
}

// Kind implements Spec.
func (*Database) Kind() Kind { return KindDatabase }

// Links implements Spec.
func (d *Database) Links() []Link {
	return []Link{{Field: "network", Kind: KindNetwork, Name: d.Network}}
}

// Validate implements Spec.
func (d *Database) Validate(report Report) {
	cloudName(report, "flavor", &d.Flavor, true)
	if d.SizeGB == 0 {
		report("size_gb", "is required, and must be at least 1")
	}
	diskSize(report, "size_gb", d.SizeGB)
	requiredName(report, "network", &d.Network)
	if d.Engine = cmp.Or(strings.ToLower(strings.TrimSpace(d.Engine)), MySQL); d.Engine != MySQL {
		report("engine", "must be %s, not %q", MySQL, infra.Clip(d.Engine))
	}
	cloudName(report, "version", &d.Version, false)
	cloudName(report, "zone", &d.Zone, false)
	d.waiting().validate(report, &d.Binding, d.Zone)
}

// Deferral is nil if it is made at once.
func (d *Database) Deferral() *Deferral { return d.waiting().when(d.Binding) }

func (d *Database) waiting() Deferral {
	return Deferral{Service: infra.Databases, Allowed: d.AllowedZones}
}
