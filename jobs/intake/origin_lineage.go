package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// OwnImages lists the team's images, and snapshots of servers, that are ready in one region and project.
func OwnImages(db models.Reader, teamID string, cloud *models.Cloud, region, identity string) (images []infra.Image, err error) {
	for _, kind := range []spec.Kind{spec.KindImage, spec.KindSnapshot} {
		page, err := db.Resources(teamID, models.ResourceFilter{Kind: kind, Paging: models.Paging{Limit: models.MaxLimit}})
		if err != nil {
			return nil, err
		}
		for _, r := range page.Items {
			here := r.Cloud == cloud.Name && cmp.Or(r.Region, cloud.DefaultRegion()) == cmp.Or(region, cloud.DefaultRegion())
			if here && r.Identity == identity && kinds.Boots(r) {
				images = append(images, kinds.OfferedAs(r.Name, r.Spec, r))
			}
		}
	}
	return images, nil
}

// forebear names what the entry's disk comes from, which need not be a resource.
func (e *entry) forebear() string {
	if server, ok := e.Spec.(*spec.Server); ok && server.BootVolume != "" {
		return server.BootVolume
	}
	return e.origin.Name
}

// comesFromItself reports whether the entry is among its own forebears, none of which has been made.
func (p *planner) comesFromItself(e *entry) bool {
	next := e
	for range p.entries {
		link := next.origin
		if next.stored != nil && next.stored.ReadyAt != nil {
			return false
		}
		if next = p.byName[next.forebear()]; next == nil || next.deleting || next.Spec == nil || link.Name != "" && !link.Accepts(next.kind()) {
			return false
		}
		if next == e {
			return true
		}
	}
	return false
}

// loginOf hands down the user to sign in as. It is left empty for a server that boots the cloud's
// image, which says so itself.
func (p *planner) loginOf(e *entry, depth int) string {
	if image, ok := e.Spec.(*spec.Image); ok {
		return image.Login(e.Name)
	}
	refilled := slices.ContainsFunc(e.remade, func(key string) bool { return key == string(e.kind()) || key == "boot_volume" })
	own := e.resource.Origin != nil || e.forebear() != e.origin.Name
	switch {
	case e.stored != nil && (!refilled || !own && spec.OriginOf(e.stored.Spec) == spec.OriginOf(e.Spec)) || depth > len(p.entries):
		return cmp.Or(e.stored, new(models.Resource)).Login
	case !own:
		return ""
	}
	var login string
	target, _ := p.target(e.forebear())
	if stored := p.stored[target.Name]; e.kind() == spec.KindSnapshot && !kinds.OfVolume(e.resource) && stored != nil && stored.ReadyAt != nil {
		target, login = itemOf(stored), stored.Login // as it is now, even if the order replaces it
	} else if forebear := p.byName[target.Name]; forebear != nil {
		login = p.loginOf(forebear, depth+1)
	} else {
		login = p.stored[target.Name].Login
	}
	if link := spec.OriginOf(target.Spec); login == "" && link.Kind == spec.KindImage {
		image := infra.Image{Name: link.Name}
		if inventory := p.clouds.Named(e.Cloud).Inventory(e.Region); inventory != nil {
			listed, _ := inventory.Image(link.Name)
			image = cmp.Or(listed, image)
		}
		return image.Login()
	}
	return login
}

// Outlives reports whether a resource that is linked to another stays as it is when that is deleted,
// having only been filled from it. A pool and a deferred volume have yet to be, and the cloud keeps a
// volume's snapshot with the volume.
func Outlives(r, other *models.Resource) bool {
	return !slices.Contains(r.Names(), other.Name) && r.Kind != spec.KindPool && r.State != models.ResourceDeferred && other.Kind != spec.KindVolume
}

// goesWith reports whether a resource that is linked to any of those to be deleted cannot stay.
func (p *planner) goesWith(r *models.Resource) (bool, error) {
	deleted := func(name string) bool { return p.byName[name] != nil && p.byName[name].deleting }
	if slices.ContainsFunc(r.Names(), deleted) {
		return true, nil
	}
	targets, err := p.db.Targets(r.ID)
	return slices.ContainsFunc(targets, func(t *models.Resource) bool {
		return t.RemovedAt == nil && deleted(t.Name) && !Outlives(r, t)
	}), err
}

// originRow returns the row that a node is filled from, or nil. A snapshot is of its source as that is
// now, even if the same order replaces it.
func (g *graph) originRow(n *node) *models.Object {
	if n.row.ReadyAt != nil {
		return nil
	}
	old := g.current[n.From]
	if spare := g.spare[n.From]; spare != nil && slices.Contains(g.held[n.row.ID], models.Edge{ObjectID: n.row.ID, TargetID: spare.ID, Kind: models.EdgeFrom}) {
		old = spare // which an earlier order is replacing
	}
	if n.entry.kind() == spec.KindSnapshot && n.From.Resource() != n.entry.Name && old != nil && old.ReadyAt != nil && old.Damage != models.DamageLost {
		return old
	}
	return g.rowOf(n.From)
}
