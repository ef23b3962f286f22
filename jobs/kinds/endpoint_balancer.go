package kinds

import (
	"cmp"
	"fmt"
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
	monitorAt := len(parts) - 1
	listener := Object{
		Key: "listener", Label: "listener", PartOf: balancer, Needs: []infra.Ref{balancer, pool},
		Params: &infra.Listener{
			Balancer: balancer, Pool: pool, Protocol: protocol, Port: s.Port,
			SourceRanges: slices.Sorted(slices.Values(f.traffic.SourceRanges)), IdleMS: int(idleOf(f.traffic).Milliseconds()),
		},
	}
	if f.prefix != "" {
		// The public address moves here once this listens, and is then to be served at once.
		parts = append(append(parts, members(r, s, pool)...), listener)
	} else {
		if !s.HasPublicAddress() || !slices.Contains(f.sides, s.Public) {
			// A public address that is leaving is never to lead to the internal side's source ranges.
			listener.After = []infra.Ref{r.ref(publicAddressKey)}
		}
		parts = append(append(parts, listener), members(r, s, pool)...)
	}
	for i := range parts {
		part := &parts[i]
		if f.prefix != "" {
			part.Key, part.Label, part.Name = f.prefix+part.Key, "public "+part.Label, cmp.Or(part.Name, r.Name+"-public")
		}
		// Octavia does not always check a member that is older than the monitor.
		if i > monitorAt {
			part.After = append(part.After, r.ref(parts[monitorAt].Key), r.ref(parts[i-1].Key))
		}
	}
	return parts
}

func members(r Resource, s *spec.Endpoint, pool infra.Ref) (objects []Object) {
	for _, server := range backends(r, s) {
		port := infra.NewRef(server, "port")
		objects = append(objects, Object{
			Key: fmt.Sprintf("member:%s:%d", server, s.TargetPort), Label: "member (" + server + ")", Name: server,
			Params: &infra.Member{Pool: pool, Port: port, TargetPort: s.TargetPort},
			PartOf: pool, Needs: []infra.Ref{infra.NewRef(server, "server"), port}, Relieves: true,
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
		for key, value := range side.Labels {
			params.Tags = append(params.Tags, key+"="+value)
		}
	}
	params.Description = strings.Join(slices.Compact(descriptions), " / ")
	params.Tags = slices.Compact(slices.Sorted(slices.Values(params.Tags)))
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
