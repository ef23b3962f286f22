// Package spec holds each kind's spec and the validation that needs nothing but the spec.
package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind is a sort of resource that a person can ask for.
type Kind string

// The kinds.
const (
	KindAddress       Kind = "address"
	KindBucket        Kind = "bucket"
	KindCredential    Kind = "credential"
	KindDatabase      Kind = "database"
	KindPool          Kind = "pool"
	KindEndpoint      Kind = "endpoint"
	KindEnvironment   Kind = "environment"
	KindIdentity      Kind = "identity"
	KindImage         Kind = "image"
	KindNetwork       Kind = "network"
	KindSecurityGroup Kind = "security_group"
	KindServer        Kind = "server"
	KindSnapshot      Kind = "snapshot"
	KindSpread        Kind = "spread"
	KindVolume        Kind = "volume"
)

// WithArticle names the kind in a sentence: "a security group", "an endpoint".
func (k Kind) WithArticle() string {
	noun := strings.ReplaceAll(string(k), "_", " ")
	if strings.IndexAny(noun, "aeiou") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

var blanks = map[Kind]func() Spec{
	KindAddress:       func() Spec { return new(Address) },
	KindSpread:        func() Spec { return new(Spread) },
	KindEndpoint:      func() Spec { return new(Endpoint) },
	KindBucket:        func() Spec { return new(Bucket) },
	KindCredential:    func() Spec { return new(Credential) },
	KindDatabase:      func() Spec { return new(Database) },
	KindEnvironment:   func() Spec { return new(Environment) },
	KindIdentity:      func() Spec { return new(Identity) },
	KindImage:         func() Spec { return new(Image) },
	KindNetwork:       func() Spec { return new(Network) },
	KindPool:          func() Spec { return new(Pool) },
	KindSecurityGroup: func() Spec { return new(SecurityGroup) },
	KindServer:        func() Spec { return new(Server) },
	KindSnapshot:      func() Spec { return new(Snapshot) },
	KindVolume:        func() Spec { return new(Volume) },
}

// Spec is the desired state of one resource.
type Spec interface {
	Kind() Kind
	// Validate reports every fault. It also rewrites the spec in its canonical form, with defaults
	// filled in, so that two spellings of one wish have the same Hash.
	Validate(Report)
	// Links lists the other resources that the spec names.
	Links() []Link
}

// Report takes a fault in one field, such as "rules[0].ports".
type Report func(field, format string, args ...any)

// Link is a mention of another resource of the team.
type Link struct {
	Field string
	// Kind is what it must be, unless it is Or or OrElse.
	Kind, Or, OrElse Kind
	Name             string
	// Exclusive is set when no other resource may link to the same one in this way.
	Exclusive bool
	// Through is a kind whose resources, where the named one links to them, are built on too: a server's network.
	Through Kind
}

// Accepts reports whether the link may name a resource of the kind.
func (l Link) Accepts(kind Kind) bool { return slices.Contains(l.Kinds(), kind) }

// Kinds lists those that the link may name.
func (l Link) Kinds() []Kind {
	return slices.DeleteFunc([]Kind{l.Kind, l.Or, l.OrElse}, func(kind Kind) bool { return kind == "" })
}

// New returns an empty spec of the kind, or nil if there is no such kind.
func New(kind Kind) Spec {
	if blank, ok := blanks[kind]; ok {
		return blank()
	}
	return nil
}

// Kinds lists the kinds, sorted.
func Kinds() []Kind { return slices.Sorted(maps.Keys(blanks)) }

// Hash is a stable digest of a spec, or of any other plain data.
func Hash(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("spec: %T is not plain data: %v", value, err))
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

// within reports the fields of a field.
func (report Report) within(outer string) Report {
	return func(field, format string, args ...any) { report(outer+"."+field, format, args...) }
}
