package simcloud

import (
	"net/netip"
	"strings"
	"time"

	"github.com/google/uuid"
)

const regionOne, regionTwo = "RegionOne", "RegionTwo"

// named is a Keystone entity.
type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// What an operator would have set up. The IDs derive from the names, so they never change.
var (
	defaultDomain   = named{"default", "Default"}
	demoUser        = entity("user", User)
	demoProject     = entity("project", Project)
	operatorProject = entity("project", "admin")
	otherProject    = entity("project", OtherProject)
	memberUser      = entity("user", Member)

	seededUsers    = []named{demoUser, memberUser}
	seededProjects = []named{operatorProject, demoProject, otherProject}
	seededGrants   = []grant{
		{demoProject.ID, demoUser.ID, adminRole}, {demoProject.ID, demoUser.ID, balancerRole},
		{demoProject.ID, memberUser.ID, memberRole}, {demoProject.ID, memberUser.ID, balancerRole},
		{otherProject.ID, demoUser.ID, memberRole}, {otherProject.ID, demoUser.ID, balancerRole},
		{otherProject.ID, memberUser.ID, memberRole}, {otherProject.ID, memberUser.ID, balancerRole},
	}

	zones    = []string{"zone-a", "zone-b"}
	seededAt = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

	flavors = []*flavor{
		{seedID("m1.tiny"), "m1.tiny", 1, 512, 1},
		{seedID("m1.small"), "m1.small", 1, 2048, 20},
		{seedID("m1.medium"), "m1.medium", 2, 4096, 40},
		{seedID("m1.large"), "m1.large", 4, 8192, 80},
		{seedID("unplaceable"), "unplaceable", 1, 512, 9_000_000},
	}
	publicImages      = []*image{publicImage("debian-12", "debian", "12"), publicImage("ubuntu-24.04", "ubuntu", "24.04")}
	defaultVolumeType = named{seedID("__DEFAULT__"), "__DEFAULT__"}
)

func seedID(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("simcloud:"+name)).String()
}

func entity(kind, name string) named { return named{hexID(seedID(kind + "/" + name)), name} }

// hexID is a UUID as Keystone writes it.
func hexID(id string) string { return strings.ReplaceAll(id, "-", "") }

func (s *state) seedIdentities() {
	for _, p := range seededProjects {
		s.projects.put(&project{named: p})
	}
	for _, u := range seededUsers {
		s.users.put(&user{named: u, Password: digestOf(Password)})
	}
	for _, g := range seededGrants {
		s.grants.put(&g)
	}
}

func (s *state) seedNetworks() {
	s.seedNetwork(&network{Shared: true}, "campus", "198.19.0.0/20")
	if s.has(Routers) {
		s.seedNetwork(&network{External: true}, "public", "198.18.0.0/20")
	}
}

func (s *state) seedNetwork(n *network, name, cidr string) {
	n.standard = standard{ID: seedID(name), Project: operatorProject.ID, Name: name, Created: seededAt, Updated: seededAt}
	if _, ok := s.networks.get(n.ID); ok {
		return
	}
	n.MTU = defaultMTU
	s.networks.put(n)

	sub := &subnet{standard: n.standard, Network: n.ID, CIDR: netip.MustParsePrefix(cidr), DHCP: !n.External}
	sub.ID = seedID(name + "/subnet")
	sub.Gateway = sub.CIDR.Addr().Next()
	sub.Pools = defaultPools(sub.CIDR, sub.Gateway)
	s.subnets.put(sub)
}
