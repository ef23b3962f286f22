package simcloud

import "slices"

// counted reports whether the census looks into a project.
func counted(project string) bool {
	return project != "" && project != operatorProject.ID && project != otherProject.ID
}

// identityCensus counts what comes with a project and its user, and what outlives them.
func (s *state) identityCensus() map[string]int {
	strayKeys := number(s.keypairs, func(k *keypair) bool { return !s.users.has(k.User) })
	strayGroups := number(s.groups, func(g *group) bool { return g.isDefault() && !s.projects.has(g.Project) })
	census := map[string]int{
		"project":                number(s.projects, func(p *project) bool { return !slices.Contains(seededProjects, p.named) }),
		"user":                   number(s.users, func(u *user) bool { return !slices.Contains(seededUsers, u.named) }),
		"role_grant":             number(s.grants, func(g *grant) bool { return !slices.Contains(seededGrants, *g) }),
		"application_credential": number(s.credentials, func(a *credential) bool { return counted(a.Project.ID) }),
		"server_group":           tally(s.serverGroups, nil),
		"keypair":                len(s.keypairs.entries) - strayKeys,
		"leftover":               strayKeys + strayGroups,
	}
	seen := map[[2]string]bool{}
	for _, q := range s.quotas.all() {
		if set := [2]string{q.Project, q.Service}; counted(q.Project) && !seen[set] {
			seen[set] = true
			census[q.Service+"_quota"]++
		}
	}
	return census
}

func number[T row](t *table[T], counts func(T) bool) int {
	n := 0
	for _, e := range t.entries {
		if counts(e.row) {
			n++
		}
	}
	return n
}
