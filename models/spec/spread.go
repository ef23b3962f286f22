package spec

// Spread keeps the servers that name it on different hosts.
type Spread struct {
	BestEffort bool `json:"best_effort,omitempty" doc:"Let its servers share a host when no other is left, where they would otherwise fail"`
}

// Kind implements Spec.
func (*Spread) Kind() Kind { return KindSpread }

// Links implements Spec.
func (*Spread) Links() []Link { return nil }

// Validate implements Spec.
func (*Spread) Validate(Report) {}
