package intake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkAdminsOnly keeps members from making, changing or deleting what is for admins. One that is
// only repaired, or that follows what it stands on, is not changed.
func (p *planner) checkAdminsOnly() error {
	for _, e := range p.entries {
		if p.actor.Admin || e.stored == nil && (e.deleting || e.Spec == nil) || kinds.Of(e.kind()).AdminsOnly == nil {
			continue
		}
		why := kinds.Of(e.kind()).AdminsOnly
		if e.stored != nil && why(e.stored.Spec) != "" {
			if e.deleting || e.stored.Doomed || spec.Hash(e.stored.Spec) != spec.Hash(e.Spec) ||
				e.stored.Description != e.Description || !maps.Equal(e.stored.Labels, e.Labels) {
				return models.Errorf(models.CodeForbidden, "Only an admin of the portal may change or delete %s: it %s.", e.Name, why(e.stored.Spec))
			}
		} else if !e.deleting && why(e.Spec) != "" {
			return models.Errorf(models.CodeForbidden, "Only an admin of the portal may ask for %s, which %s.", e.Name, why(e.Spec))
		}
	}
	return nil
}

// checkAdminsOnlyKept keeps members from having what is for admins replaced, by a change to what it
// stands on. Only the finished graph tells of that.
func (p *planner) checkAdminsOnlyKept() error {
	if p.actor.Admin || p.order.Action == models.ActionRepair {
		return nil
	}
	for _, e := range p.entries {
		if !e.replaced {
			continue
		}
		if why := whyAdminsOnly(e.stored.Spec); why != "" {
			return models.Errorf(models.CodeForbidden, "This would replace %s, which only an admin of the portal may do: it %s.", e.Name, why)
		}
	}
	return nil
}

// checkMayStop keeps members from stopping work on what is for admins. They may where it only
// follows a pool, or where the request is their own and leaves its spec as it is.
func checkMayStop(db models.Reader, actor models.Actor, request *models.Request) error {
	if actor.Admin {
		return nil
	}
	changes, err := db.ChangesWithSpecs(request.ID)
	for _, c := range changes {
		why := cmp.Or(whyAdminsOnly(c.Previous), whyAdminsOnly(c.Proposed))
		if why == "" || c.Along && !c.Part || c.Verb == models.VerbNone && c.Ended {
			continue
		}
		if request.CreatedBy != actor.Name || spec.Hash(c.Previous) != spec.Hash(c.Proposed) {
			return models.Errorf(models.CodeForbidden, "Only an admin of the portal may cancel this request: it works on %s, which %s.", c.Name, why)
		}
	}
	return err
}

// whyAdminsOnly is "" for a spec that is nil, or that members may have.
func whyAdminsOnly(s spec.Spec) string {
	if s == nil || kinds.Of(s.Kind()).AdminsOnly == nil {
		return ""
	}
	return kinds.Of(s.Kind()).AdminsOnly(s)
}

// checkRoles makes sure that an identity has, and keeps, the roles that the kinds in it take.
func (p *planner) checkRoles(entries []*entry) error {
	for _, e := range entries {
		if identity, ok := e.Spec.(*spec.Identity); ok && e.stored != nil {
			users, err := p.db.Dependants(e.id)
			if err != nil {
				return err
			}
			for _, user := range users {
				if role := p.lacksRole(identity, user.Kind, e.Cloud); role != "" && p.lacksRole(e.stored.Spec.(*spec.Identity), user.Kind, e.Cloud) == "" {
					p.faults.Add(e.location("spec.roles"), "must keep %s, which Slipway needs to look after %s", role, user.Name)
				}
			}
		}
		home, _ := p.target(e.Identity)
		if identity, ok := home.Spec.(*spec.Identity); ok && e.stored == nil {
			if role := p.lacksRole(identity, e.kind(), e.Cloud); role != "" {
				p.faults.Add(e.location("identity"), "this %s needs the role %s in %s: add it to that identity's roles", noun(e.kind()), role, e.Identity)
			}
		}
	}
	return nil
}

// lacksRole names the role that the kind takes and the identity lacks. A cloud without that role does not ask for it.
func (p *planner) lacksRole(identity *spec.Identity, kind spec.Kind, cloudName string) string {
	role, cloud := kinds.Of(kind).Role, p.clouds.Named(cloudName)
	if cloud == nil || cloud.RoleNames != nil && !slices.Contains(cloud.RoleNames, role) || slices.Contains(p.options.Policy.RolesOf(identity), role) {
		return ""
	}
	return role
}
