package simcloud

import (
	"net/http"
)

func (s *state) keystone() *service {
	const credentials = "/v3/users/{user}/application_credentials" //nolint:gosec // a route
	const grants = "/v3/projects/{project}/users/{user}/roles"
	return &service{
		name: Identity, project: "keystone", kind: "identity", endpoint: "/v3",
		regions: []string{regionOne, regionTwo},
		explain: keystoneError,
		public: []route{
			{"GET /", http.StatusMultipleChoices, func(c *call) (any, error) {
				return object{"versions": object{"values": []object{keystoneVersion(c)}}}, nil
			}},
			{"GET /v3", http.StatusOK, func(c *call) (any, error) { return object{"version": keystoneVersion(c)}, nil }},
			{"POST /v3/auth/tokens", http.StatusCreated, s.issueToken},
		},
		routes: append(s.catalogRoutes(), []route{
			{"GET /v3/auth/tokens", http.StatusOK, s.showToken},
			{"DELETE /v3/auth/tokens", http.StatusNoContent, s.revokeToken},
			{"GET /v3/auth/projects", http.StatusOK, s.listOwnProjects},
			{"GET /v3/regions", http.StatusOK, listRegions},
			{"POST /v3/projects", http.StatusCreated, adminOnly("create_project", s.createProject)},
			{"GET /v3/projects", http.StatusOK, adminOnly("list_projects", s.listProjects)},
			{"GET /v3/projects/{project}", http.StatusOK, adminOrInside("get_project", s.showProject)},
			{"DELETE /v3/projects/{project}", http.StatusNoContent, adminOnly("delete_project", s.deleteProject)},
			{"POST /v3/users", http.StatusCreated, adminOnly("create_user", s.createUser)},
			{"GET /v3/users", http.StatusOK, adminOnly("list_users", s.listUsers)},
			{"GET /v3/users/{user}", http.StatusOK, adminOrSelf("get_user", s.showUser)},
			{"PATCH /v3/users/{user}", http.StatusOK, adminOnly("update_user", s.updateUser)},
			{"DELETE /v3/users/{user}", http.StatusNoContent, adminOnly("delete_user", s.deleteUser)},
			{"GET /v3/roles", http.StatusOK, adminOnly("list_roles", listRoles)},
			{"GET /v3/roles/{role}", http.StatusOK, adminOnly("get_role", showRole)},
			{"GET " + grants, http.StatusOK, adminOnly("list_grants", s.listGrants)},
			{"PUT " + grants + "/{role}", http.StatusNoContent, adminOnly("create_grant", s.createGrant)},
			{"GET " + grants + "/{role}", http.StatusNoContent, adminOnly("check_grant", s.checkGrant)},
			{"DELETE " + grants + "/{role}", http.StatusNoContent, adminOnly("revoke_grant", s.revokeGrant)},
			{"GET /v3/role_assignments", http.StatusOK, adminOnly("list_role_assignments", s.listAssignments)},
			{"POST " + credentials, http.StatusCreated, s.createCredential},
			{"GET " + credentials, http.StatusOK, adminOrSelf("list_application_credentials", s.listCredentials)},
			{"GET " + credentials + "/{id}", http.StatusOK, s.showCredential},
			{"DELETE " + credentials + "/{id}", http.StatusNoContent, s.deleteCredential},
		}...),
		steps: steps{stepExpireToken: s.tokens.delete},
	}
}

func keystoneVersion(c *call) object {
	return object{
		"id": "v3.14", "status": "stable", "updated": "2020-04-07T00:00:00Z",
		"links":       []object{link("self", c.base+"/v3/")},
		"media-types": []object{{"base": "application/json", "type": "application/vnd.openstack.identity-v3+json"}},
	}
}

func listRegions(*call) (any, error) {
	return object{"regions": mapped([]string{regionOne, regionTwo}, func(id string) object {
		return object{"id": id, "description": "", "parent_region_id": nil}
	})}, nil
}
