package web

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// lineage is what a resource was filled from, and what was filled from it.
type lineage struct {
	// origin is nil unless that is a resource of the team. It may have been deleted.
	origin *models.Resource
	// snapshots has the newest first. made are the others that would outlive it.
	snapshots, made []*models.Resource
}

// loadLineage also takes those out of the view's usedBy.
func (v *visit) loadLineage(view *resourceView) error {
	view.usedBy = slices.DeleteFunc(view.usedBy, func(r *models.Resource) bool {
		switch {
		case r.Kind == spec.KindSnapshot && view.Kind != spec.KindIdentity:
			view.snapshots = append(view.snapshots, r)
		case !intake.Outlives(r, view.Resource):
			return false
		case !isReplica(r):
			view.made = append(view.made, r)
		}
		return true
	})
	slices.SortStableFunc(view.snapshots, func(a, b *models.Resource) int { return b.CreatedAt.Compare(a.CreatedAt) })
	link := spec.OriginOf(view.Spec)
	if link.Name == "" {
		return nil
	}
	targets, err := v.db.Targets(view.ID)
	for _, target := range targets {
		if link.Accepts(target.Kind) {
			view.origin = target
		}
	}
	return err
}

// restoreRoute leads to the rebuild of a snapshot's server from it, or is "" if that cannot be.
func (v resourceView) restoreRoute() string {
	if source := v.origin; source != nil && source.Kind == spec.KindServer && source.RemovedAt == nil && !source.Doomed && source.Parent == "" {
		return resourceRoute(v.team.Name, source.Name) + "/rebuild?image=" + v.Name
	}
	return ""
}

func (v resourceView) newFrom(kind spec.Kind, field string) string {
	return withQuery(newRoute(v.team.Name, kind), field, v.Name)
}

func (v resourceView) systemDisk(s *spec.Server, flavorGB int) string {
	if s.BootVolume != "" {
		return ""
	}
	return storage(cmp.Or(s.BootDiskGB, flavorGB)) + " disk"
}

// shownURL leaves out a query, which may be a signature.
func shownURL(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.RawQuery == "" {
		return address
	}
	u.RawQuery = ""
	return u.String() + "?…"
}
