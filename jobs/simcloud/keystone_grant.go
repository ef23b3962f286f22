package simcloud

import "cmp"

// A grant gives a user a role on a project.
type grant struct {
	Project, User string
	Role          named
}

func (g *grant) key() string {
	return "/projects/" + g.Project + "/users/" + g.User + "/roles/" + g.Role.ID
}

func (g *grant) terms() []term {
	return []term{{"user", g.User}, {"project", g.Project}, {"membership", g.User + g.Project}}
}

// namedGrant is the grant that a call's path names, whether it was made or not.
func (s *state) namedGrant(c *call) (*grant, error) {
	role, noRole := findRole(named{ID: c.PathValue("role")})
	g := &grant{c.PathValue("project"), c.PathValue("user"), role}
	_, noUser := s.user(g.User)
	_, noProject := s.project(g.Project)
	return g, cmp.Or(noRole, noUser, noProject)
}

func (s *state) grant(c *call) (*grant, error) {
	g, err := s.namedGrant(c)
	if _, ok := s.grants.get(g.key()); err == nil && !ok {
		err = notFound("Could not find role assignment with role: %s, user or group: %s, project, domain, or system: %s.",
			g.Role.ID, g.User, g.Project)
	}
	return g, err
}

func (s *state) createGrant(c *call) (any, error) {
	g, err := s.namedGrant(c)
	if err == nil {
		s.grants.put(g)
	}
	return nil, err
}

func (s *state) checkGrant(c *call) (any, error) {
	_, err := s.grant(c)
	return nil, err
}

// revokeGrant leaves the user's credentials in place, whatever Keystone's manual says.
func (s *state) revokeGrant(c *call) (any, error) {
	g, err := s.grant(c)
	if err != nil {
		return nil, err
	}
	s.grants.delete(g.key())
	return nil, nil
}

func (s *state) listGrants(c *call) (any, error) {
	_, noUser := s.user(c.PathValue("user"))
	_, noProject := s.project(c.PathValue("project"))
	if err := cmp.Or(noUser, noProject); err != nil {
		return nil, err
	}
	found := s.grants.where("membership", c.PathValue("user")+c.PathValue("project"))
	return roleList(c, mapped(found, func(g *grant) named { return g.Role })), nil
}

func (s *state) listAssignments(c *call) (any, error) {
	if c.query.Has("effective") {
		return nil, badRequest("The simulated cloud lists only the roles that were granted.")
	}
	var views []object
	for _, g := range s.grants.sorted() {
		if c.differs("user.id", g.User) || c.differs("scope.project.id", g.Project) || c.differs("role.id", g.Role.ID) {
			continue
		}
		role, user, project := object{"id": g.Role.ID}, object{"id": g.User}, object{"id": g.Project}
		if c.flag("include_names") {
			u, _ := s.users.get(g.User)
			p, _ := s.projects.get(g.Project)
			role["name"], user["name"], project["name"] = g.Role.Name, u.Name, p.Name
			user["domain"], project["domain"] = defaultDomain, defaultDomain
		}
		views = append(views, object{
			"role": role, "user": user, "scope": object{"project": project}, "links": object{"assignment": c.base + "/v3" + g.key()},
		})
	}
	return keystoneList(c, "role_assignments", views), nil
}
