package simcloud

import "fmt"

// A resource is something that a quota limits, under its service's own name for it.
type resource struct{ service, name string }

type amounts map[resource]int

// An allowance is one project's share of a resource.
type allowance struct {
	project  string
	resource resource
}

var (
	instances    = resource{Compute, "instances"}
	cores        = resource{Compute, "cores"}
	ram          = resource{Compute, "ram"}
	keyPairs     = resource{Compute, "key_pairs"}
	serverGroups = resource{Compute, "server_groups"}
	groupMembers = resource{Compute, "server_group_members"}
	volumeSize   = resource{Volume, "per_volume_gigabytes"}
	volumes      = resource{Volume, "volumes"}
	snapshots    = resource{Volume, "snapshots"}
	gigabytes    = resource{Volume, "gigabytes"}
)

// defaultQuotas are those that OpenStack ships with.
var defaultQuotas = amounts{
	instances: 10, cores: 20, ram: 51200, keyPairs: 100, serverGroups: 10, groupMembers: 10, {Compute, "metadata_items"}: 128,
	volumes: 10, gigabytes: 1000, volumeSize: -1, snapshots: 10, {Volume, "groups"}: 10,
	{Volume, "backups"}: 10, {Volume, "backup_gigabytes"}: 1000,
	{Network, "subnetpool"}: -1, {Network, "rbac_policy"}: 10,
	{Network, "network"}: 100, {Network, "subnet"}: 100, {Network, "port"}: 500,
	{Network, "router"}: 10, {Network, "floatingip"}: 50,
	{Network, "security_group"}: 10, {Network, "security_group_rule"}: 100,
	{LoadBalancer, "load_balancer"}: -1, {LoadBalancer, "listener"}: -1, {LoadBalancer, "pool"}: -1,
	{LoadBalancer, "member"}: -1, {LoadBalancer, "health_monitor"}: -1, zoneRecordsets: 500, databaseCount: 10, databaseGB: 40,
}

// A quota overrides a default for one project.
type quota struct {
	ID    string
	Limit int
	// Both are empty in a row of [Cloud.SetQuota], which the census leaves out.
	Project, Service string
}

func (q *quota) key() string { return q.ID }

func quotaID(project string, r resource) string { return project + "/" + r.service + "/" + r.name }

// SetQuota sets a limit of [Project]; -1 lifts it. The names are those of the services:
//
//	compute        instances, cores, ram, key_pairs, server_groups, server_group_members
//	volume         volumes, gigabytes, per_volume_gigabytes
//	network        network, subnet, port, router, floatingip, security_group, security_group_rule
//	load-balancer  load_balancer, listener, pool, member, health_monitor
//	dns            zone_recordsets
//	database       instances, volumes (in GB)
//
// It panics on a name that the service doesn't have.
func (c *Cloud) SetQuota(service, name string, limit int) {
	r := resource{service, name}
	if _, ok := defaultQuotas[r]; !ok {
		panic(fmt.Sprintf("simcloud: service %q has no quota %q", service, name))
	}
	c.edit(func(s *state) { s.quotas.put(&quota{ID: quotaID(demoProject.ID, r), Limit: limit}) })
}

func (s *state) limit(project string, r resource) int {
	if q, ok := s.quotas.get(quotaID(project, r)); ok {
		return q.Limit
	}
	return defaultQuotas[r]
}

func (s *state) usage(project string, r resource) int { return s.used[allowance{project, r}] }

// exceeds reports whether n more of a resource is over the quota.
func (s *state) exceeds(project string, r resource, n int) bool {
	limit := s.limit(project, r)
	return limit >= 0 && n > limit-s.usage(project, r)
}
