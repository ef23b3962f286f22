package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ownImages lists the first of the team's images, and snapshots of servers, that are ready in one region and project.
// They are only for a hint: an origin is looked up by its name.
func ownImages(db models.Reader, teamID string, cloud *models.Cloud, region, identity string) (images []infra.Image, err error) {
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

// comesFromItsOrigin is false if it has none, or if that is a namesake which came after the entry was made.
func (e *entry) comesFromItsOrigin() bool {
	origin := e.resource.Origin
	return origin != nil && !slices.ContainsFunc(e.objects, func(row *models.Object) bool {
		made := row.Wanted && row.Key() == string(e.kind()) && row.ReadyAt != nil
		return made && (origin.Stored == nil || origin.Stored.CreatedAt.After(*row.ReadyAt))
	})
}

// comesFromItself reports whether the entry is among the forebears that it would wait for.
func (p *planner) comesFromItself(e *entry) bool {
	heir := e
	for range p.entries {
		next := p.byName[heir.forebear()]
		if next == nil || next.deleting || next.Spec == nil || heir.origin.Name != "" && !heir.origin.Accepts(next.kind()) {
			return false
		}
		made := next.stored != nil && next.stored.ReadyAt != nil
		switch {
		case made && next.kind() == spec.KindServer: // its snapshot is of it as it is
			return false
		case next == e:
			return !made || e.kind() != spec.KindSnapshot
		case made && spec.OriginOf(next.stored.Spec) == spec.OriginOf(next.Spec):
			return false
		}
		heir = next
	}
	return false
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
