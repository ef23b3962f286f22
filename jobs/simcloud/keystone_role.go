package simcloud

import "slices"

var (
	adminRole    = entity("role", "admin")
	memberRole   = entity("role", "member")
	readerRole   = entity("role", "reader")
	balancerRole = entity("role", "load-balancer_member")

	// A role comes before the one that it implies.
	roles       = []named{adminRole, memberRole, readerRole, balancerRole}
	impliedRole = map[named]named{adminRole: memberRole, memberRole: readerRole}
)

func roleView(c *call, role named) object {
	return object{
		"id": role.ID, "name": role.Name, "domain_id": nil, "description": nil, "options": object{},
		"links": keystoneLinks(c, "/roles/"+role.ID),
	}
}

func roleList(c *call, found []named) object {
	return keystoneList(c, "roles", mapped(found, func(role named) object { return roleView(c, role) }), "name")
}

func listRoles(c *call) (any, error) { return roleList(c, roles), nil }

func showRole(c *call) (any, error) {
	role, err := findRole(named{ID: c.PathValue("role")})
	if err != nil {
		return nil, err
	}
	return object{"role": roleView(c, role)}, nil
}

// findRole goes by ID, or else by name.
func findRole(want named) (named, error) {
	i := slices.IndexFunc(roles, want.is)
	switch {
	case i >= 0:
		return roles[i], nil
	case want.ID == "":
		return named{}, notFound("Role %s is not defined", want.Name)
	}
	return named{}, notFound("Could not find role: %s.", want.ID)
}

// rolesOf returns the roles that a user holds on a project, granted or implied.
func (s *state) rolesOf(user, project string) []named {
	var held []named
	for _, role := range roles {
		_, granted := s.grants.get((&grant{project, user, role}).key())
		if granted || slices.ContainsFunc(held, func(prior named) bool { return impliedRole[prior] == role }) {
			held = append(held, role)
		}
	}
	return held
}
