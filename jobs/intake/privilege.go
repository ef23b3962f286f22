package intake

import (
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkAdminsOnly keeps members from making, changing or deleting what is for admins. One that is
// only rebuilt as it is, by a repair or along with what it stands on, is not changed.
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
