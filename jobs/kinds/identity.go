package kinds

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const projectKey, accessKey = "identity", "access"

func identityObjects(r Resource) []Object {
	s, _ := specs[spec.Identity](r)
	project, user, roles := r.ref(projectKey), r.ref("user"), r.Policy.RolesOf(s)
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
	if slices.Contains(roles, r.Policy.WorkingRole()) && !r.Inventory.Lacks(infra.Compute) {
		regional = append(regional, Object{
			Key: "server_group", Label: "server group", Params: &infra.ServerGroup{},
			Home: project, Needs: []infra.Ref{project}, Uses: []infra.Ref{user, r.ref("role:" + r.Policy.WorkingRole())},
		})
	}
	for _, object := range slices.Concat(guarded, regional) {
		access.Guards = append(access.Guards, r.ref(object.Key))
	}
	access.Region = r.Cloud.DefaultRegion()
	return slices.Concat(objects, regional, []Object{access})
}

func identityOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{"project_id": seen[projectKey].ID, "user_id": seen["user"].ID, "server_group_id": seen["server_group"].ID}
}

func identityUses(Resource) spec.Usage { return spec.Usage{"identities": 1} }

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
	if r.Action == models.ActionRotate && len(liveCredentials(r)) >= mostCredentials {
		report("rotation_overlap", fmt.Errorf("%d credentials are in their overlap already: wait for one to be retired, or shorten it", mostCredentials))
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
