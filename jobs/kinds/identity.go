package kinds

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const projectKey, accessKey = "identity", "access"

var identityKind = Kind{
	Timeouts: minutes(15, 15, 30), Check: checkIdentity, Objects: identityObjects, Outputs: identityOutputs, Uses: identityUses,
	Actions: []models.Action{models.ActionRotate}, Upkeep: identityUpkeep, Lapses: identityLapses, Credentials: identityCredentials,
}

func identityObjects(r Resource) []Object {
	project, user, roles := r.ref(projectKey), r.ref("user"), rolesOf(r)
	objects := []Object{
		{Key: projectKey, Label: "project", Params: &infra.Project{}, Holds: "all that is in it"},
		{Key: "user", Label: "user", Params: &infra.User{}},
	}
	signIn := []infra.Ref{user}
	for _, role := range slices.Sorted(slices.Values(roles)) {
		signIn = append(signIn, r.ref("role:"+role))
		objects = append(objects, Object{
			Key: "role:" + role, Label: "role " + role, Needs: []infra.Ref{project, user},
			Params: &infra.Grant{Project: project, User: user, Role: role},
		})
	}
	// The project is found empty before anything else goes, so that whoever must empty it still can.
	access := Object{Key: accessKey, Label: "project access", Params: &infra.ProjectAccess{}, Home: project, Needs: []infra.Ref{project}, Uses: signIn}
	guarded := credentialObjects(r, append(slices.Clone(signIn), project))
	objects = append(objects, guarded...)
	for i := range objects {
		objects[i].Region = r.Cloud.DefaultRegion() // Keystone is one for all regions
	}
	regional := quotaObjects(r)
	hasGroup := slices.Contains(roles, r.Policy.WorkingRole()) && !r.Inventory.Lacks(infra.Compute)
	if r.Action.Tends() {
		hasGroup = len(wanted[*infra.ServerGroup](r)) > 0
	}
	if hasGroup {
		regional = append(regional, Object{
			Key: "server_group", Label: "server group", Params: &infra.ServerGroup{},
			Home: project, Needs: []infra.Ref{project}, Uses: signIn,
		})
	}
	for _, object := range slices.Concat(guarded, regional) {
		access.Guards = append(access.Guards, r.ref(object.Key))
	}
	access.Region = r.Cloud.DefaultRegion()
	return slices.Concat(objects, regional, []Object{access})
}

// wanted returns the resource's rows that have such params, and are to stay.
func wanted[P infra.Params](r Resource) []*models.Object {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *models.Object) bool {
		_, such := row.Params.(P)
		return !such || !row.Wanted
	})
}

// rolesOf keeps an identity that names no role at the one that it was given, whatever the default is now.
func rolesOf(r Resource) (roles []string) {
	s, was := specs[spec.Identity](r)
	if len(s.Roles)+len(was.Roles) == 0 {
		for _, row := range wanted[*infra.Grant](r) {
			roles = append(roles, row.Params.(*infra.Grant).Role)
		}
	}
	if roles == nil {
		return r.Policy.RolesOf(s)
	}
	return roles
}

func identityOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{"project_id": seen[projectKey].ID, "user_id": seen["user"].ID, "server_group_id": seen["server_group"].ID}
}

func checkIdentity(r Resource, report Report) {
	s, was := specs[spec.Identity](r)
	if (r.Was == nil || r.remakes(projectKey)) && !report.check("", r.mayAdminister("projects")) {
		return
	}
	var had []string
	if r.Was != nil {
		had = r.Policy.RolesOf(was)
	}
	for i, role := range r.Policy.RolesOf(s) {
		if !slices.Contains(had, role) {
			report.check(fmt.Sprintf("roles[%d]", i), checkRole(r, role))
		}
	}
	checkQuota(r, s.Quota, was.Quota, report)
	for _, row := range r.Rows {
		_, isCredential := row.Params.(*infra.Credential)
		switch {
		case r.Action == models.ActionRepair && row.Damage == models.DamageBroken:
			report("", fmt.Errorf("%s is disabled in the cloud, and only the cloud's operator may undo that", row.Title()))
		// Whatever was cancelled or refused, such as the removal of a role, would be carried out unasked.
		case r.Action.Tends() && r.Stored.State == models.ResourceFailed && !isCredential && !row.Settled():
			report("", fmt.Errorf("the last change of %s is unfinished, at %s: retry it or apply another spec, and then rotate", r.Name, row.Title()))
		}
	}
	if r.Action == models.ActionRotate && len(liveCredentials(r)) >= spec.MaxCredentials {
		report("rotation_overlap", fmt.Errorf("%d credentials are in their overlap already: wait for one to be retired, or shorten it", spec.MaxCredentials))
	}
}

func checkRole(r Resource, role string) error {
	allowed := r.Policy.AllowedRoles()
	switch {
	case !slices.Contains(allowed, role):
		return fmt.Errorf("%q is not a role that this portal gives, which are %s", infra.Clip(role), models.Enumerate(allowed, len(allowed)))
	case r.Cloud.RoleNames != nil && !slices.Contains(r.Cloud.RoleNames, role):
		return fmt.Errorf("the cloud has no role %q", role)
	default:
		return nil
	}
}
