package orderfile

import (
	"reflect"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Resource is the fields of a resource in a file, apart from its kind and spec.
type Resource struct {
	Name        string            `json:"name" doc:"A DNS label, unique in the team"`
	Description string            `json:"description,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Cloud       string            `json:"cloud,omitempty" doc:"Unless set: that of the resources it names, else the default one"`
	Region      string            `json:"region,omitempty" doc:"Unless set: that of the resources it names, else the default one"`
	Identity    string            `json:"identity,omitempty" doc:"The identity whose project it is in. Unless set: that of the resources it names, else the team's, else the portal's own project, which @portal names outright"`
	Import      string            `json:"import,omitempty" doc:"The cloud ID of an existing object to adopt as it is. In the portal's own project, for admins"`
	ExpiresAt   string            `json:"expires_at,omitempty" example:"7d" doc:"When its lease ends: a time with its zone, a date, a duration from now, or never. Unless set it stays, or is the team's default. The same again changes nothing"`
	Locked      *bool             `json:"locked,omitempty" doc:"Whether it is kept from deletion, replacement and expiry. Unless set, that stays"`
}

// Several is what a resource may have in a file for any number of them.
type Several struct {
	Count int `json:"count,omitempty" minimum:"1" maximum:"100" doc:"Stand for this many: NAME-1, NAME-2 and so on. Each that names another with the same count gets the one of its own number"`
}

// Guarded is If-Match for one resource of a file, where the header is for them all.
type Guarded struct {
	IfMatch string `json:"if_match,omitempty" doc:"Refuse with 412 unless the resource has this ETag, with or without its quotes"`
}

func (g Guarded) header() string {
	etag := strings.TrimSpace(g.IfMatch)
	if etag == "" || etag == "*" || strings.Contains(etag, `"`) {
		return etag
	}
	return `"` + etag + `"`
}

// ReadOnly lists what a resource gains when it is read back. A file may hold these, to no effect.
var ReadOnly = []string{
	"id", "team", "owner", "generation", "state", "waiting", "error", "drift", "outputs", "last_request", "objects", "created_at",
	"placement", "parent", "upgrade", "lease", "lock", "held_request",
}

// resource reads the next resource of the order.
func (r *orderReader) resource(n *datafile.Node) *intake.Item {
	at := itemLocation(len(r.items))
	r.Lines[at] = n.Line
	var written Resource
	var guarded Guarded
	// The spec's fields depend on the kind, which may come after it.
	var typed struct {
		Kind  spec.Kind      `json:"kind"`
		Spec  *datafile.Node `json:"spec"`
		Count *int           `json:"count"`
	}
	known := datafile.FieldsOf(&written, &guarded, &typed)
	for _, name := range ReadOnly {
		known[name] = reflect.Value{}
	}
	r.Fill(n, at, known)
	for key, value := range written.Labels {
		written.Labels[key] = datafile.Tidy(value)
	}
	r.items = append(r.items, intake.Item{
		Name: strings.TrimSpace(written.Name), Description: datafile.Tidy(written.Description), Labels: written.Labels,
		Cloud: written.Cloud, Region: written.Region, Identity: written.Identity, Import: written.Import,
		ExpiresAt: strings.TrimSpace(written.ExpiresAt), Locked: written.Locked, IfMatch: guarded.header(),
		Spec: r.spec(typed.Kind, typed.Spec, at), SpecOmitted: written.Import != "" && typed.Spec == nil,
	})
	item := &r.items[len(r.items)-1]
	if typed.Count != nil {
		if item.Count = *typed.Count; item.Count == 0 {
			r.Faults.Add(at+".count", "must be between 1 and %d, not 0", intake.MaxCount)
		}
	}
	return item
}

// spec returns nil if there is no kind, which a delete does not need. One that is left out is empty.
func (r *orderReader) spec(kind spec.Kind, n *datafile.Node, at string) spec.Spec {
	name := strings.TrimSpace(string(kind))
	blank := spec.New(spec.Kind(name))
	switch {
	case blank == nil && name != "":
		var kinds []string
		for _, known := range spec.Kinds() {
			kinds = append(kinds, string(known))
		}
		r.Faults.Add(at+".kind", "is not a known kind%s", infra.Suggest(name, kinds))
	case blank != nil && n != nil:
		r.Fill(n, at+".spec", datafile.FieldsOf(blank))
	}
	return blank
}
