package spec

// Credential is one more way into an identity, a database or a bucket, which its delete revokes.
type Credential struct {
	For string `json:"for" doc:"The identity, database or bucket that it opens. It cannot change"`
}

// Kind implements Spec.
func (*Credential) Kind() Kind { return KindCredential }

// Links implements Spec.
func (c *Credential) Links() []Link {
	return []Link{{Field: "for", Kind: KindIdentity, Or: KindDatabase, OrElse: KindBucket, Name: c.For}}
}

// Validate implements Spec.
func (c *Credential) Validate(report Report) {
	requiredName(report, "for", &c.For)
}

// Opens reports whether a spec, which may be nil, is that of a credential for the named resource.
func Opens(s Spec, name string) bool {
	credential, ok := s.(*Credential)
	return ok && credential.For == name
}
