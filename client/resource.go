package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// Definition is a resource as it is asked for. Applying one replaces the whole resource: what is
// left out goes back to its default.
type Definition struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind,omitempty"`
	// Spec stays JSON, so that kinds and fields that this package does not know survive a round trip.
	Spec        json.RawMessage   `json:"spec,omitempty"`
	Description string            `json:"description,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	// Cloud, Region and Identity say where it is made, and cannot change.
	Cloud    string `json:"cloud,omitempty"`
	Region   string `json:"region,omitempty"`
	Identity string `json:"identity,omitempty"`
	// Import is the cloud ID of an existing object to adopt.
	Import string `json:"import,omitempty"`
	// ExpiresAt is a time in RFC 3339, a date, a duration such as 7d, or "never". Read back, it is a time or empty.
	// Unlike the rest, it and Locked stay as they are if left out.
	ExpiresAt string `json:"expires_at,omitempty"`
	Locked    *bool  `json:"locked,omitempty"`
}

// Define returns the definition of a resource with a typed spec.
func Define(name string, s spec.Spec) (Definition, error) {
	text, err := json.Marshal(s)
	return Definition{Name: name, Kind: s.Kind(), Spec: text}, err
}

// TypedSpec decodes Spec: for a server, into a [*spec.Server].
func (d Definition) TypedSpec() (spec.Spec, error) {
	typed := spec.New(d.Kind)
	if typed == nil {
		return nil, fmt.Errorf("%s is of the kind %q, which this client does not know", d.Name, d.Kind)
	}
	return typed, json.Unmarshal(d.Spec, typed)
}

// Resource is a definition and what has become of it.
type Resource struct {
	received
	Definition
	ID    string `json:"id"`
	Team  string `json:"team"`
	Owner string `json:"owner"`
	// Parent names the pool or environment that has made it, and that alone changes it.
	Parent     string    `json:"parent"`
	CreatedAt  time.Time `json:"created_at"`
	Generation int       `json:"generation"`
	// State is pending, deferred, provisioning, ready, updating, degraded, failed or deleting.
	State   string   `json:"state"`
	Waiting *Waiting `json:"waiting"`
	Error   *Failure `json:"error"`
	// Drift has a sentence for each object that differs from the spec.
	Drift []string `json:"drift"`
	// Lease is nil if it never expires, and Lock if it is not locked.
	Lease *Lease `json:"lease"`
	Lock  *Lock  `json:"lock"`
	// Outputs are text, but for a pool's servers and replicas.
	Outputs map[string]any `json:"outputs"`
	// Upgrade is the newer version of an environment's blueprint, if there is one.
	Upgrade string `json:"upgrade"`
	// LastRequest is the ID of the request that last worked on it.
	LastRequest string `json:"last_request"`
	// HeldRequest is the ID of a request that is to make or change it, and waits for approval or quota.
	HeldRequest string   `json:"held_request"`
	Objects     []Object `json:"objects"`
	// ETag is for [Options.IfMatch]. Only [Team.Resource] sets it.
	ETag string `json:"-"`
}

// Object is one thing in the cloud, such as a subnet or a port.
type Object struct {
	Key  string `json:"key"`
	Type string `json:"type"`
	// ID is the cloud's, once it has one.
	ID    string `json:"id"`
	State string `json:"state"`
}

// Resource reads one resource. If there is none, [IsGone] holds for the error.
func (t Team) Resource(ctx context.Context, name string) (*Resource, error) {
	resource, header, err := fetch[Resource](ctx, t.client, get("teams", t.name, "resources", name))
	if err != nil {
		return nil, err
	}
	resource.ETag = header.Get("ETag")
	return resource, nil
}

// ResourceFilter narrows a list. Its zero value keeps everything.
type ResourceFilter struct {
	Kind   spec.Kind
	Parent string
	// States keeps the resources that are in any of them.
	States []string
	// Labels are each "key" or "key=value", and all must match.
	Labels []string
	// Search is words that must all be in the name, description, labels, outputs or cloud IDs.
	Search string
}

// Resources lists the team's resources by name, children included.
func (t Team) Resources(ctx context.Context, filter ResourceFilter) iter.Seq2[*Resource, error] {
	call := get("teams", t.name, "resources")
	call.query = url.Values{
		"kind": {string(filter.Kind)}, "parent": {filter.Parent}, "state": filter.States, "label": filter.Labels, "q": {filter.Search},
	}
	return list[Resource](ctx, t.client, call)
}
