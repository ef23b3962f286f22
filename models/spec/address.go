package spec

// Address is a public address that outlives the servers that it leads to.
type Address struct {
	Server          string `json:"server,omitempty" doc:"The server of the team that it leads to; none unless set. Deleting that server unsets this"`
	ExternalNetwork string `json:"external_network,omitempty" doc:"Where it comes from, by name or ID; the cloud's default unless set"`
}

// Kind implements Spec.
func (*Address) Kind() Kind { return KindAddress }

// Links implements Spec.
func (a *Address) Links() []Link {
	if a.Server == "" {
		return nil
	}
	return []Link{{Field: "server", Kind: KindServer, Name: a.Server, Through: KindNetwork}}
}

// Validate implements Spec.
func (a *Address) Validate(report Report) {
	cloudName(report, "external_network", &a.ExternalNetwork, false)
	optionalName(report, "server", &a.Server)
}
