package spec

const maxDiskGB = 1 << 20

// Volume is a disk that outlives the servers that it is attached to.
type Volume struct {
	SizeGB int    `json:"size_gb" minimum:"1" doc:"It can grow, and never shrinks"`
	Type   string `json:"type,omitempty" doc:"A volume type of the cloud; its default unless set"`
	Zone   string `json:"zone,omitempty" doc:"Unless set: that of a server which takes it in the same request, else the cloud's default"`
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
}

func diskSize(report Report, field string, gb int) {
	if gb < 0 || gb > maxDiskGB {
		report(field, "must be between 1 and %d, not %d", maxDiskGB, gb)
	}
}
