package spec

// Snapshot is a server's system disk, or a volume, as it was at one moment.
type Snapshot struct {
	Source string `json:"source" doc:"The server or volume of the team that it is taken of. It cannot change"`
}

// Kind implements Spec.
func (*Snapshot) Kind() Kind { return KindSnapshot }

// Links implements Spec. Its source is its origin, which it may outlive.
func (*Snapshot) Links() []Link { return nil }

// Validate implements Spec.
func (s *Snapshot) Validate(report Report) {
	requiredName(report, "source", &s.Source)
}
