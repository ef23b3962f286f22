package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// loginOf hands down the user to sign in as. It is left empty for what is filled from the cloud's
// image, which says so itself.
func (p *planner) loginOf(e *entry, heirs ...*entry) string {
	if image, ok := e.Spec.(*spec.Image); ok {
		return image.Login(e.Name)
	}
	own := e.resource.Origin != nil || e.forebear() != e.origin.Name
	switch {
	case e.stored != nil && (!e.refilled() || !own && spec.OriginOf(e.stored.Spec) == spec.OriginOf(e.Spec)):
		return e.stored.Login
	case !own || slices.Contains(heirs, e):
		return ""
	}
	stored, planned := p.stored[e.forebear()], p.byName[e.forebear()]
	// A server's snapshot is of that as it is now, even if the order replaces it.
	if planned == nil || e.kind() == spec.KindSnapshot && kinds.OfServer(e.resource) && stored != nil && stored.ReadyAt != nil {
		return cmp.Or(stored.Login, cloudLogin(stored.Spec, e.resource.Cloud.Inventory(e.Region)))
	}
	return cmp.Or(p.loginOf(planned, append(heirs, e)...), cloudLogin(planned.Spec, e.resource.Cloud.Inventory(e.Region)))
}

// refilled reports whether a stored entry's disk is yet to be filled, or is filled anew.
func (e *entry) refilled() bool {
	return e.stored.ReadyAt == nil && e.newGeneration() || slices.ContainsFunc(e.remade, func(key string) bool { return key == string(e.kind()) })
}

// cloudLogin is the user of the image that a spec names, if that is the cloud's.
func cloudLogin(s spec.Spec, inventory *infra.Inventory) string {
	link := spec.OriginOf(s)
	if link.Kind != spec.KindImage {
		return ""
	}
	var listed infra.Image
	if inventory != nil {
		listed, _ = inventory.Image(link.Name)
	}
	return cmp.Or(listed, infra.Image{Name: link.Name}).Login()
}
