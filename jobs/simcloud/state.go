package simcloud

import (
	"net/http"
	"slices"
	"time"
)

// state is all that a cloud holds. Handlers are its methods and run one at a time, under
// [Cloud.transact]. Nothing is rolled back, so a handler refuses before it changes anything.
type state struct {
	store
	schedule
	opts     Options
	now      time.Time
	services []*service
	mux      *http.ServeMux
	full     map[string]bool // zones with no room

	quotas          *table[*quota]
	projects        *table[*project]
	users           *table[*user]
	grants          *table[*grant]
	tokens          *table[*token]
	credentials     *table[*credential]
	networks        *table[*network]
	subnets         *table[*subnet]
	routers         *table[*router]
	ports           *table[*port]
	floatingIPs     *table[*floatingIP]
	groups          *table[*group]
	rules           *table[*rule]
	keypairs        *table[*keypair]
	servers         *table[*server]
	serverGroups    *table[*serverGroup]
	volumes         *table[*volume]
	snapshots       *table[*snapshot]
	images          *table[*image]
	containers      *table[*container]
	blobs           *table[*blob]
	balancers       *table[*balancer]
	listeners       *table[*listener]
	lbPools         *table[*lbPool]
	members         *table[*member]
	monitors        *table[*monitor]
	recordsets      *table[*recordset]
	databases       *table[*database]
	catalogServices *table[*catalogService]
	endpoints       *table[*endpoint]
}

func newState(opts Options) *state {
	s := &state{store: newStore(), opts: opts, now: opts.Now().UTC(), mux: http.NewServeMux(), full: map[string]bool{}}
	s.tasks = newTable[*task](&s.store, "task")
	s.quotas = newTable[*quota](&s.store, "quota")
	s.projects = newTable[*project](&s.store, "project")
	s.users = newTable[*user](&s.store, "user")
	s.grants = newTable[*grant](&s.store, "role_grant")
	s.tokens = newTable[*token](&s.store, "token")
	s.credentials = newTable[*credential](&s.store, "application_credential")
	s.networks = newTable[*network](&s.store, "network")
	s.subnets = newTable[*subnet](&s.store, "subnet")
	s.routers = newTable[*router](&s.store, "router")
	s.ports = newTable[*port](&s.store, "port")
	s.floatingIPs = newTable[*floatingIP](&s.store, "floatingip")
	s.groups = newTable[*group](&s.store, "security_group")
	s.rules = newTable[*rule](&s.store, "security_group_rule")
	s.keypairs = newTable[*keypair](&s.store, "keypair")
	s.servers = newTable[*server](&s.store, "server")
	s.serverGroups = newTable[*serverGroup](&s.store, "server_group")
	s.volumes = newTable[*volume](&s.store, "volume")
	s.snapshots = newTable[*snapshot](&s.store, "snapshot")
	s.images = newTable[*image](&s.store, "image")
	s.containers = newTable[*container](&s.store, "container")
	s.blobs = newTable[*blob](&s.store, "object")
	s.balancers = newTable[*balancer](&s.store, "loadbalancer")
	s.listeners = newTable[*listener](&s.store, "listener")
	s.lbPools = newTable[*lbPool](&s.store, "lb_pool")
	s.members = newTable[*member](&s.store, "member")
	s.monitors = newTable[*monitor](&s.store, "healthmonitor")
	s.recordsets = newTable[*recordset](&s.store, "recordset")
	s.databases = newTable[*database](&s.store, "database_instance")
	s.catalogServices = newTable[*catalogService](&s.store, "catalog_service")
	s.endpoints = newTable[*endpoint](&s.store, "catalog_endpoint")

	s.steps = steps{stepLandCall: s.landCall}
	for _, svc := range []*service{s.keystone(), s.glance(), s.neutron(), s.nova(), s.cinder(), s.swift(), s.octavia(), s.designate(), s.trove()} {
		s.add(svc)
	}
	return s
}

// open loads the state in dir, if any, and seeds what is missing.
func (s *state) open(dir string) error {
	if dir != "" {
		if err := s.load(dir); err != nil {
			return err
		}
	}
	s.resume()
	s.seedIdentities()
	s.seedNetworks()
	s.seedDNS()
	return s.commit()
}

// has reports whether the cloud offers a service or feature.
func (s *state) has(name string) bool { return !slices.Contains(s.opts.Without, name) }
