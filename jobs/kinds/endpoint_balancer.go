package kinds

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// usualIdle is Octavia's own default. It is always sent, so that any other value is drift.
const usualIdle = 50 * time.Second

var (
	persistences = map[string]string{spec.AffinitySourceIP: "SOURCE_IP", spec.AffinityCookie: "HTTP_COOKIE"}
	healthChecks = map[string]string{"http": "HTTP", "https": "TCP", "tcp": "TCP", "udp": "UDP-CONNECT"}
)

// objects declares a balancer and its parts, which go with it in one call. Octavia takes one change
// at a time, so they are put in a row rather than left to collide.
func (f front) objects(r Resource, s *spec.Endpoint) []Object {
	balancer, pool, protocol := r.ref(f.prefix+balancerKey), r.ref(f.prefix+"backends"), strings.ToUpper(s.Protocol)
	parts := []Object{
		f.balancer(r, s),
		{
			Key: "backends", Label: "server list", PartOf: balancer,
			Params: &infra.BalancerPool{Balancer: balancer, Protocol: protocol, Persistence: persistences[f.traffic.SessionAffinity]},
		},
		{Key: "monitor", Label: "health check", PartOf: pool, Params: &infra.Monitor{Pool: pool, Check: healthChecks[s.Protocol]}},
	}
	monitor := r.ref(f.prefix + "monitor")
	listener := Object{
		Key: "listener", Label: "listener", PartOf: balancer, Needs: []infra.Ref{balancer, pool}, After: []infra.Ref{monitor},
		Params: &infra.Listener{
			Balancer: balancer, Pool: pool, Protocol: protocol, Port: s.Port,
			SourceRanges: slices.Sorted(slices.Values(f.traffic.SourceRanges)), IdleMS: int(idleOf(f.traffic).Milliseconds()),
		},
	}
	servesPublic := s.HasPublicAddress() && slices.Contains(f.sides, s.Public)
	if !servesPublic && f.prefix == "" {
		// A public address that is leaving is never to lead to the internal side's source ranges.
		listener.After = append(listener.After, r.ref(publicAddressKey))
	}
	// Octavia does not always check a member that is older than the monitor.
	switch {
	case f.prefix != "":
		// The public address moves here once this listens, and is then to be served at once.
		for _, member := range members(r, s, balancer, pool, monitor) {
			parts, listener.After = append(parts, member), append(listener.After, r.ref(f.prefix+member.Key))
		}
		parts = append(parts, listener)
		for i := range parts {
			part := &parts[i]
			part.Key, part.Label, part.Name = f.prefix+part.Key, "public "+part.Label, cmp.Or(part.Name, r.Name+"-public")
		}
		return parts
	case s.HasPublicAddress() && !servesPublic:
		// This listener comes after the other balancer's members, which these must not wait for.
		return append(append(parts, listener), members(r, s, balancer, pool, monitor)...)
	default:
		return append(append(parts, listener), members(r, s, balancer, pool, monitor, r.ref(listener.Key))...)
	}
}

func members(r Resource, s *spec.Endpoint, balancer, pool infra.Ref, after ...infra.Ref) (objects []Object) {
	for _, server := range backends(r, s) {
		port := infra.NewRef(server, "port")
		params := &infra.Member{Pool: pool, Port: port, TargetPort: s.TargetPort}
		objects = append(objects, Object{
			Key: fmt.Sprintf("member:%s:%d", server, s.TargetPort), Label: "member (" + server + ")", Name: server, Params: params,
			PartOf: pool, Needs: []infra.Ref{infra.NewRef(server, "server"), port}, After: slices.Clone(after),
			Among: balancer, Relieves: params.Type(),
		})
	}
	return objects
}

func (f front) balancer(r Resource, s *spec.Endpoint) Object {
	name, network := targetsNetwork(r, s)
	needs := []infra.Ref{infra.NewRef(name, "network")}
	if network.Existing == "" {
		needs = append(needs, infra.NewRef(name, "subnet"))
	}
	params := &infra.Balancer{Subnet: needs[len(needs)-1], Provider: f.traffic.Provider}
	var descriptions []string
	for _, side := range f.sides {
		if side.Description != "" {
			descriptions = append(descriptions, side.Description)
		}
		for _, key := range slices.Sorted(maps.Keys(side.Labels)) {
			tag := key + "=" + side.Labels[key]
			if !slices.ContainsFunc(params.Tags, func(other string) bool { return infra.FoldTag(other) == infra.FoldTag(tag) }) {
				params.Tags = append(params.Tags, tag)
			}
		}
	}
	params.Description = strings.Join(slices.Compact(descriptions), " / ")
	slices.Sort(params.Tags)
	balancer := Object{Key: balancerKey, Label: "load balancer", Params: params, Needs: needs}
	if f.prefix == "" {
		balancer.Holds = "its internal address"
	}
	return balancer
}

func idleOf(side *spec.Override) time.Duration {
	idle, _ := spec.ParseDuration(side.IdleTimeout)
	return cmp.Or(idle, usualIdle)
}
