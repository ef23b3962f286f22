package simcloud

import (
	"maps"
	"slices"
)

// Census counts the live objects by type, in every project but [OtherProject] and the operator's:
// project, user, role_grant, application_credential, server_group, network, subnet, router,
// router_interface, port, floatingip, security_group, security_group_rule, keypair, server,
// container, loadbalancer, listener, lb_pool, member, healthmonitor, recordset, database_instance,
// catalog_service, catalog_endpoint, volume, attachment, snapshot and image. The keys compute_quota, volume_quota and
// network_quota count the projects with limits of their own in that service, and leftover the default
// groups and key pairs whose project or user is gone. container_key counts second TempURL keys, and
// database_user the users of an instance after its first.
//
// Only what somebody asked for is counted: not what is seeded or set by [Cloud.SetQuota], the default
// group, a group's built-in rules, a shelved server's image or the attachment of a boot disk, and a router's port only as a
// router_interface. The ports of balancers and databases are not counted.
// What is still being deleted counts. Types with no object are left out.
func (c *Cloud) Census() map[string]int {
	census := map[string]int{}
	c.edit(func(s *state) {
		census = map[string]int{
			"network":             tally(s.networks, nil),
			"subnet":              tally(s.subnets, nil),
			"router":              tally(s.routers, nil),
			"router_interface":    tally(s.ports, (*port).isInterface),
			"port":                tally(s.ports, func(p *port) bool { return !p.isInterface() && p.Owner != ownerOctavia }),
			"floatingip":          tally(s.floatingIPs, nil),
			"security_group":      tally(s.groups, func(g *group) bool { return !g.isDefault() }),
			"security_group_rule": tally(s.rules, func(r *rule) bool { return !r.BuiltIn }),
			"server":              tally(s.servers, func(v *server) bool { return v.Status != serverDeleted }),
			"volume":              tally(s.volumes, nil),
			"snapshot":            tally(s.snapshots, nil),
			"image":               tally(s.images, func(i *image) bool { return i.Shelves == "" }),
			"attachment":          tally(s.volumes, func(v *volume) bool { return v.Attachment != nil && !v.Attachment.Root }),
		}
		maps.Copy(census, s.identityCensus())
		maps.Copy(census, s.platformCensus())
	})
	maps.DeleteFunc(census, func(_ string, n int) bool { return n == 0 })
	return census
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

func (s *state) platformCensus() map[string]int {
	users := 0
	for _, d := range s.databases.all() {
		if counted(d.Project) {
			users += max(0, len(d.Users)-1)
		}
	}
	return map[string]int{
		"container":         tally(s.containers, nil),
		"container_key":     tally(s.containers, func(k *container) bool { return k.Headers[tempURLKeys[1]] != "" }),
		"database_user":     users,
		"loadbalancer":      tally(s.balancers, nil),
		"listener":          tally(s.listeners, nil),
		"lb_pool":           tally(s.lbPools, nil),
		"member":            tally(s.members, nil),
		"healthmonitor":     tally(s.monitors, nil),
		"recordset":         tally(s.recordsets, func(r *recordset) bool { return !r.Managed }),
		"database_instance": tally(s.databases, nil),
		"catalog_service":   len(s.catalogServices.entries),
		"catalog_endpoint":  len(s.endpoints.entries),
	}
}

// counted reports whether the census looks into a project.
func counted(project string) bool {
	return project != "" && project != operatorProject.ID && project != otherProject.ID
}

// tally counts the rows of the counted projects that pass a test, if there is one.
func tally[T row](t *table[T], counts func(T) bool) int {
	n := 0
	for _, e := range t.entries {
		if counted(e.project) && (counts == nil || counts(e.row)) {
			n++
		}
	}
	return n
}

// number is tally for rows of no project.
func number[T row](t *table[T], counts func(T) bool) int {
	n := 0
	for _, e := range t.entries {
		if counts(e.row) {
			n++
		}
	}
	return n
}
