package simcloud

import (
	"maps"
	"slices"
	"sync"
)

// A Call is a request that reached the cloud, whatever became of it.
type Call struct {
	Service string
	Method  string
	// Path is the whole path, such as /compute/v2.1/servers.
	Path  string
	Query string
}

const keptCalls = 20_000

// callLog is a ring of the latest calls.
type callLog struct {
	mu     sync.Mutex
	calls  []Call
	oldest int
	count  int
}

func (l *callLog) add(c Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count++; len(l.calls) < keptCalls {
		l.calls = append(l.calls, c)
		return
	}
	l.calls[l.oldest] = c
	l.oldest = (l.oldest + 1) % keptCalls
}

// Calls returns the calls since the cloud started, oldest first: the latest 20,000 at most.
func (c *Cloud) Calls() []Call {
	l := &c.calls
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.calls[l.oldest:], l.calls[:l.oldest])
}

// CallsSince returns those of Calls that came after the first n, and how many have come in all.
func (c *Cloud) CallsSince(n int) (calls []Call, count int) {
	l := &c.calls
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := max(n, l.count-len(l.calls)); i < l.count; i++ {
		calls = append(calls, l.calls[i%keptCalls])
	}
	return calls, l.count
}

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
	// A failure to save is sticky: the next call reports it.
	_ = c.transact(func(s *state) {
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
