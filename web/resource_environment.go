package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// environmentView is an environment's share of its page.
type environmentView struct {
	*spec.Environment
	blueprint *blueprint.Blueprint
	// upgrade is the catalog's version, if that is another.
	upgrade string
	// parts has its own children, the bindings last, and servers those of each pool, by its ID.
	parts   []*models.Resource
	servers map[string][]*models.Resource
}

// loadEnvironment does nothing for another kind. What an environment uses, and is used by, is what its parts do and are.
func (s *site) loadEnvironment(db models.Reader, v *resourceView) (err error) {
	environment, ok := v.Spec.(*spec.Environment)
	if !ok {
		return nil
	}
	e := &environmentView{Environment: environment, upgrade: s.Intake.Upgrade(environment), servers: map[string][]*models.Resource{}}
	if e.blueprint, err = s.Intake.BlueprintOf(db, environment); err != nil {
		return err
	}
	inside, err := db.Descendants(v.ID)
	if err != nil {
		return err
	}
	var ids, names []string
	for _, r := range inside {
		if ids = append(ids, r.ID); r.ParentID == v.ID {
			e.parts, names = append(e.parts, r), append(names, linkedNames(r)...)
		} else {
			e.servers[r.ParentID] = append(e.servers[r.ParentID], r)
		}
	}
	slices.SortFunc(e.parts, func(a, b *models.Resource) int { return cmp.Or(e.rank(a)-e.rank(b), cmp.Compare(a.Name, b.Name)) })
	v.environment = e

	isInside := func(r *models.Resource) bool { return slices.Contains(ids, r.ID) }
	if v.uses, err = db.ResourcesNamed(v.TeamID, names); err != nil {
		return err
	}
	users, err := db.Dependants(ids...)
	v.uses, v.usedBy = slices.DeleteFunc(v.uses, isInside), withoutChildren(slices.DeleteFunc(users, isInside), v.Name)
	return err
}

// rank puts the parts in the blueprint's order.
func (e *environmentView) rank(r *models.Resource) int {
	if i := slices.IndexFunc(e.blueprint.Resources, func(b blueprint.Resource) bool { return b.Name == r.Part }); i >= 0 {
		return i
	}
	return len(e.blueprint.Resources)
}

// value is what a parameter comes to, given or not.
func (e *environmentView) value(p blueprint.Parameter) any {
	if value, given := e.Parameters[p.Name]; given {
		return value
	}
	preset, _ := e.blueprint.Plan(e.Plan).Preset(p)
	return preset
}

// overrides are shown folded where they may hold a secret, as user data does.
func (e *environmentView) overrides() (paths []string, values spec.Values) {
	values = e.blueprint.Overridden(e.Overrides)
	return slices.Sorted(maps.Keys(values)), values
}

// culprits are the parts that have failed, or wait for something that needs a person.
func (e *environmentView) culprits() []*models.Resource {
	return slices.DeleteFunc(slices.Clone(e.parts), func(r *models.Resource) bool {
		return !r.Waiting.Troubled() && (r.Failure == nil || r.Failure.Code == models.FailureDependency)
	})
}

// isWebAddress reports whether a text is safe to offer as a link.
func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// driftOf says how the cloud differs from a resource's spec, or from those of its parts.
func driftOf(db models.Reader, r *models.Resource, objects []*models.Object) ([]string, error) {
	ofParts, err := db.DriftOfParts(r)
	return append(models.DriftOf(objects), ofParts[r.ID]...), err
}

// isReplica reports whether it is one of a pool's servers, which come and go.
func isReplica(r *models.Resource) bool {
	return r.Parent != "" && r.Part == "" && r.Kind == spec.KindServer
}

// isBinding reports whether it has been put under an environment, which does not miss it.
func isBinding(r *models.Resource) bool { return r.Parent != "" && r.Part == "" && !isReplica(r) }
