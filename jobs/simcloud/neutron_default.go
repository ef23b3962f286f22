package simcloud

import "cmp"

// ensureDefaultGroup returns the ID of a project's default group, which Neutron makes on first need.
func (s *state) ensureDefaultGroup(project string) string {
	if found := s.groups.where("name", project+defaultGroup); len(found) > 0 {
		return found[0].ID
	}
	g := &group{s.newStandard(project)}
	g.Name, g.Description = defaultGroup, "Default security group"
	s.groups.put(g)
	s.addBuiltInRules(g, egress, "")
	s.addBuiltInRules(g, ingress, g.ID)
	return g.ID
}

// ensureListedDefault comes before a list of groups or of rules. For an admin it makes the default group of
// the first project that the filter names, even one that Keystone has deleted.
func (s *state) ensureListedDefault(c *call) {
	if project := cmp.Or(c.query.Get("project_id"), c.query.Get("tenant_id"), c.project); c.reaches(project) {
		s.ensureDefaultGroup(project)
	}
}
