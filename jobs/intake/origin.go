package intake

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// loadOrigins finds the team's resource, if any, that each entry is to be filled from. Its one read
// also serves the names.
func (p *planner) loadOrigins(entries []*entry, names []string) error {
	var ids []string
	for _, e := range entries {
		if e.origin = spec.OriginOf(e.Spec); p.faults.Covers(e.location("spec." + e.origin.Field)) {
			e.origin.Name = ""
		}
		if uuid.Validate(e.origin.Name) == nil && e.origin.Accepts(spec.KindSnapshot) {
			ids = append(ids, e.origin.Name)
		}
	}
	rows, err := p.db.ObjectsByCloudID(ids)
	if err != nil {
		return err
	}
	named := map[string]string{}
	for _, row := range rows {
		if kind := spec.Kind(row.Key()); row.TeamID == p.team.ID && row.State != models.ObjectGone && (kind == spec.KindImage || kind == spec.KindSnapshot) {
			named[row.CloudID] = row.Ref.Resource()
		}
	}
	for _, e := range entries {
		if e.origin.Name = cmp.Or(named[e.origin.Name], e.origin.Name); spec.CheckName(e.origin.Name) == nil {
			names = append(names, e.origin.Name)
		}
	}
	return p.load(names)
}

// leaders are the links whose place and project a new resource takes, unless it names its own. A server
// goes where its network is, wherever its image may be.
func (p *planner) leaders(e *entry) []spec.Link {
	links := p.soundLinks(e)
	if target, ok := p.target(e.origin.Name); ok && len(links) == 0 && target.Spec != nil && e.origin.Accepts(target.Spec.Kind()) {
		return []spec.Link{e.origin}
	}
	return links
}

// findOrigin gives the entry its origin. If the team has none that fits, that is a fault only if the
// kind's check comes to miss it: what has been made no longer needs one.
func (p *planner) findOrigin(e *entry) error {
	if e.unfit = ""; e.origin.Name == "" {
		return nil
	}
	origin, err := p.asOrigin(e.origin)
	if err != nil {
		return err
	}
	if e.unfit = p.misfit(e, origin); origin == nil || e.unfit != "" {
		return p.offerOwnImages(e)
	}
	if e.resource.Origin = origin; e.origin.Kind == spec.KindImage {
		e.resource.Inventory = e.resource.Inventory.With(kinds.OfferedAs(origin.Name, origin.Spec, origin.Stored))
	}
	return nil
}

// asOrigin returns nil unless the team is to have a resource of that name, of a kind that the link takes.
func (p *planner) asOrigin(link spec.Link) (*kinds.Resource, error) {
	target, ok := p.target(link.Name)
	if !ok || target.Spec == nil || !link.Accepts(target.Spec.Kind()) {
		return nil, nil //nolint:nilnil // there is none
	}
	origin := &kinds.Resource{Name: link.Name, Spec: target.Spec, Stored: p.stored[link.Name]}
	origin.Deferred = spec.DeferralOf(target.Spec) != nil && (origin.Stored == nil || origin.Stored.Placement == nil)
	// A server's snapshot is of the disk that it has now, even if the order replaces that.
	if server, ok := target.Spec.(*spec.Server); ok && origin.Stored != nil && origin.Stored.ReadyAt != nil && origin.Stored.Kind == spec.KindServer {
		now := *origin.Stored.Spec.(*spec.Server)
		now.Power, origin.Spec = server.Power, &now
	}
	if server, ok := origin.Spec.(*spec.Server); ok && server.BootVolume != "" {
		return origin, p.load([]string{server.BootVolume})
	}
	if target.Spec.Kind() != spec.KindSnapshot {
		return origin, nil
	}
	source := spec.OriginOf(target.Spec)
	err := p.load([]string{source.Name})
	if err == nil && origin.Stored != nil {
		origin.Rows, err = p.db.Objects(origin.Stored.ID)
	}
	if err == nil {
		origin.Origin, err = p.asOrigin(source)
	}
	return origin, err
}

// misfit says why the team's resource of the origin's name will not do, or is "".
func (p *planner) misfit(e *entry, origin *kinds.Resource) string {
	name := e.origin.Name
	target, ok := p.target(name)
	switch {
	case !ok && p.stored[name] != nil:
		return name + " is being deleted"
	case !ok || target.Spec == nil:
		return ""
	case origin == nil:
		return fmt.Sprintf("%s is %s, not %s", name, target.Spec.Kind().WithArticle(), e.origin.Kind.WithArticle()+alternative(e.origin))
	case target.Cloud != e.Cloud || p.regionOf(target) != e.Region:
		return fmt.Sprintf("%s is in %s %s, and %s is in %s %s", name, target.Cloud, p.regionOf(target), e.Name, e.Cloud, e.Region)
	case homeOf(target) != e.Identity:
		return fmt.Sprintf("%s is in %s, and %s is in %s: give both the same identity", name, projectWords(target), e.Name, projectWords(e.Item))
	case p.comesFromItself(e):
		return fmt.Sprintf("%s would itself be made from %s", name, e.Name)
	case target.Spec.Kind() != spec.KindSnapshot:
		return ""
	case e.origin.Kind == spec.KindImage && kinds.OfVolume(*origin):
		return name + " is a snapshot of a volume: restore it as a volume's snapshot, which a server can have as its boot_volume"
	case e.origin.Kind == spec.KindSnapshot && kinds.OfServer(*origin):
		return name + " is a snapshot of a server: give it as image"
	default:
		return ""
	}
}

// offerOwnImages lets the fault for an image that nobody has suggest the team's too.
func (p *planner) offerOwnImages(e *entry) error {
	if e.origin.Kind != spec.KindImage || e.unfit != "" || !e.resource.Inventory.Knows(infra.Images) {
		return nil
	}
	if _, missing := e.resource.Inventory.Image(e.origin.Name); missing == nil {
		return nil
	}
	own, err := ownImages(p.db, p.team.ID, e.resource.Cloud, e.Region, e.Identity)
	e.resource.Inventory = e.resource.Inventory.With(own...)
	return err
}

// explainOrigin puts the cause in place of a check's finding that an origin is missing.
func (p *planner) explainOrigin(e *entry, field string, finding error) error {
	switch {
	case field != e.origin.Field || !errors.Is(finding, kinds.ErrNoOrigin) && !errors.Is(finding, infra.ErrUnlisted):
		return finding
	case e.unfit != "":
		return errors.New(e.unfit)
	case errors.Is(finding, infra.ErrUnlisted):
		return finding
	}
	hint, _ := p.suggest(e.origin) // the fault stands without one
	return fmt.Errorf("the team has no %s named %q%s", noun(e.origin.Kind)+alternative(e.origin), infra.Clip(e.origin.Name), hint)
}
