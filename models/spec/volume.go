package spec

import "github.com/slipway-portal/slipway/models/infra"

const maxDiskGB = 1 << 20

// Volume is a disk that outlives the servers that it is attached to.
type Volume struct {
	SizeGB int    `json:"size_gb" minimum:"1" doc:"It can grow, and never shrinks"`
	Type   string `json:"type,omitempty" doc:"A volume type of the cloud; its default unless set"`
	Zone   string `json:"zone,omitempty" doc:"Unless set: that of a server which takes it in the same request, else the cloud's default"`

	Image    string `json:"image,omitempty" doc:"Fill it from the team's image or snapshot of a server, or else the cloud's image, by name or ID"`
	Snapshot string `json:"snapshot,omitempty" doc:"Fill it from the team's snapshot of a volume, by name or ID"`

	Binding      string   `json:"binding,omitempty" enum:"immediate,wait_for_first_consumer" doc:"Whether it is made at once, or in the zone of the first server that takes it"`
	AllowedZones []string `json:"allowed_zones,omitempty" doc:"Where it may go, if it waits; anywhere unless set"`
}

// Kind implements Spec.
func (*Volume) Kind() Kind { return KindVolume }

// Links implements Spec.
func (*Volume) Links() []Link { return nil }

// Validate implements Spec.
func (v *Volume) Validate(report Report) {
	if v.SizeGB == 0 {
		report("size_gb", "is required, and must be at least 1")
	}
	diskSize(report, "size_gb", v.SizeGB)
	cloudName(report, "type", &v.Type, false)
	cloudName(report, "zone", &v.Zone, false)
	v.waiting().validate(report, &v.Binding, v.Zone)
	cloudName(report, "image", &v.Image, false)
	cloudName(report, "snapshot", &v.Snapshot, false)
	switch {
	case v.Snapshot != "" && v.Image != "":
		report("snapshot", "cannot be given with image: a volume is filled from one of them")
	case v.Snapshot != "" && v.Deferral() != nil:
		report("binding", "cannot wait for a consumer: a snapshot is restored in its own zone")
	}
}

// Deferral is nil if it is made at once.
func (v *Volume) Deferral() *Deferral { return v.waiting().when(v.Binding) }

func (v *Volume) waiting() Deferral { return Deferral{Service: infra.Storage, Allowed: v.AllowedZones} }

func diskSize(report Report, field string, gb int) {
	if gb < 0 || gb > maxDiskGB {
		report(field, "must be between 1 and %d, not %d", maxDiskGB, gb)
	}
}
