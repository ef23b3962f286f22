package intake

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// shelf has the catalog, and the earlier versions that have been read back from the store.
type shelf struct {
	catalog blueprint.Catalog
	earlier sync.Map
}

func (s *shelf) version(db models.Reader, name, version string) (*blueprint.Blueprint, error) {
	if b := s.catalog[name]; b != nil && b.Version == version {
		return b, nil
	}
	key := [2]string{name, version}
	if b, ok := s.earlier.Load(key); ok {
		return b.(*blueprint.Blueprint), nil
	}
	kept, err := db.Blueprint(name, version)
	if err != nil {
		return nil, err
	}
	b, err := blueprint.Reopen(name, []byte(kept.Source))
	if err != nil {
		return nil, err
	}
	b.Version = version // whatever this release would make of it
	s.earlier.Store(key, b)
	return b, nil
}

// Catalog has the blueprints that new environments can be made from.
func (in *Intake) Catalog() blueprint.Catalog { return in.shelf.catalog }

// BlueprintOf returns the version that a stored environment has, which the catalog may not.
func (in *Intake) BlueprintOf(db models.Reader, environment *spec.Environment) (*blueprint.Blueprint, error) {
	return in.shelf.version(db, environment.Blueprint, environment.Version)
}

// Upgrade returns the version that the spec's environment can be upgraded to. It is "" if there is
// none, or the spec is of another kind.
func (in *Intake) Upgrade(s spec.Spec) string {
	if environment, ok := s.(*spec.Environment); ok {
		if b := in.shelf.catalog[environment.Blueprint]; b != nil && b.Version != environment.Version {
			return b.Version
		}
	}
	return ""
}

// chooseBlueprint gives an entry the version that it asks for, unless that is a fault. A version
// that has left the catalog is only for the environments that have it, or go back to it.
func (p *planner) chooseBlueprint(e *entry, wanted *spec.Environment) (err error) {
	had := new(spec.Environment)
	if e.stored != nil {
		had = e.stored.Spec.(*spec.Environment)
	}
	offered, version := p.shelf.catalog[wanted.Blueprint], cmp.Or(wanted.Version, had.Version)
	switch {
	case e.stored != nil && had.Blueprint != wanted.Blueprint:
		p.faults.Add(e.location("spec.blueprint"), "%s is made from %s, and cannot change its blueprint: choose another name", e.Name, had.Blueprint)
	case e.stored != nil && (version == had.Version || p.order.Action == models.ActionRollback):
		e.blueprint, err = p.shelf.version(p.db, wanted.Blueprint, version)
	case offered == nil:
		p.faults.Add(e.location("spec.blueprint"), "the catalog has no blueprint %q%s", infra.Clip(wanted.Blueprint),
			infra.Suggest(wanted.Blueprint, slices.Sorted(maps.Keys(p.shelf.catalog))))
	case version != "" && version != offered.Version:
		p.faults.Add(e.location("spec.version"), "the catalog has %s at version %s, not %q: give that, or leave it out", offered.Name, offered.Version, infra.Clip(version))
	default:
		e.blueprint = offered
	}
	return err
}

func (p *planner) storeBlueprints(tx *models.Tx) error {
	// In one order for all, so that no two teams wait for each other.
	used := map[string]*blueprint.Blueprint{}
	for _, e := range p.entries {
		if e.blueprint != nil && e.newGeneration() {
			used[e.blueprint.Name+" "+e.blueprint.Version] = e.blueprint
		}
	}
	for _, key := range slices.Sorted(maps.Keys(used)) {
		b := used[key]
		if err := tx.KeepBlueprint(&models.Blueprint{Name: b.Name, Version: b.Version, Source: string(b.Source)}); err != nil {
			return err
		}
	}
	return nil
}
