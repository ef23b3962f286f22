// Package simcloud is a simulated OpenStack, spoken to over HTTP like a real one.
//
// It is as strict as OpenStack about scopes, quotas, delete order, zones, paging and status codes,
// and it can be told to misbehave (see [Fault]). It starts no goroutine and no timer: whatever takes
// time is a task, run by the first call that finds the clock past its due time.
package simcloud

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// The logins that every simulated cloud accepts, in the domain Default and with one password.
// User is an admin of Project, and so of the whole cloud; Member is a plain member of it.
const (
	User     = "demo"
	Member   = "member"
	Password = "lab-secret"
	Project  = "demo"
)

// The entries of [CloudsYAML], for [User] and for [Member].
const (
	AdminCloud  = "simcloud"
	MemberCloud = "simcloud-member"
)

// OtherProject is a second project, of which both are plain members, and whose objects are strangers to [Project].
const OtherProject = "other"

// The services, as [Options], [Fault], [Call] and [Cloud.SetQuota] name them.
// Each is served under its name: Keystone is at /identity/v3.
const (
	Identity     = "identity"
	Image        = "image"
	Network      = "network"
	Compute      = "compute"
	Volume       = "volume"
	ObjectStore  = "object-store"
	LoadBalancer = "load-balancer"
	DNS          = "dns"
	Database     = "database"
)

// Routers is what [Options.Without] names for a cloud with no routers, external network or floating IPs.
const Routers = "routers"

// Options configures a [Cloud]. The zero value is a whole cloud, in memory, on the real clock.
type Options struct {
	// Dir is the owner-only folder that keeps the state. If empty, the state is kept in memory.
	Dir string
	// Now is the clock from which transitions and token lifetimes are computed; nil is time.Now.
	Now func() time.Time
	// Instant makes transitions take no time. A create still answers BUILD or creating.
	Instant bool
	// Without names what the cloud lacks: [Routers], or any service but [Identity].
	Without []string
}

// Cloud is a simulated OpenStack: one [net/http.Handler] for all its services.
// It is safe for concurrent use.
type Cloud struct {
	clock  func() time.Time
	faults faults
	calls  callLog

	mu    sync.Mutex
	state *state
}

// New starts a cloud, from the state in opts.Dir if there is any. Only one cloud at a time can use a folder.
func New(opts Options) (*Cloud, error) {
	for _, name := range opts.Without {
		if !slices.Contains([]string{Routers, Image, Network, Compute, Volume, ObjectStore, LoadBalancer, DNS, Database}, name) {
			return nil, fmt.Errorf("simcloud: cannot leave out %q", name)
		}
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	s := newState(opts)
	if err := s.open(opts.Dir); err != nil {
		return nil, fmt.Errorf("simcloud: %w", err)
	}
	return &Cloud{clock: opts.Now, state: s}, nil
}

// Close removes all faults, which frees the calls that hang, and lets go of the state folder.
// Later calls are answered 503.
func (c *Cloud) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults.clear()
	return c.state.close()
}

// transact brings the state up to the clock, runs do on it, and saves what changed.
func (c *Cloud) transact(do func(*state)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.advance(c.clock().UTC())
	do(c.state)
	return c.state.commit()
}

// edit is transact for whoever has no answer to give. A failure to save is sticky: the next call reports it.
func (c *Cloud) edit(do func(*state)) { _ = c.transact(do) }

// CloudsYAML returns a clouds.yaml whose entries [AdminCloud] and [MemberCloud] sign in to the cloud
// served at baseURL.
func CloudsYAML(baseURL string) []byte {
	const entry = `  %s:
    region_name: %s
    identity_api_version: 3
    auth:
      auth_url: %s/identity/v3
      username: %s
      password: %s
      project_name: %s
      user_domain_name: Default
      project_domain_name: Default
`
	file := fmt.Appendf([]byte("clouds:\n"), entry, AdminCloud, regionOne, baseURL, User, Password, Project)
	return fmt.Appendf(file, entry, MemberCloud, regionOne, baseURL, Member, Password, Project)
}
