package spec

import "slices"

// MaxReplicas is the most servers that a pool keeps.
const MaxReplicas = 100

// Pool is a number of like servers, which Slipway keeps up and replaces.
type Pool struct {
	Server         Server     `json:"server" doc:"The spec of each server, without volumes. A change of it replaces them, a few at a time"`
	Replicas       *int       `json:"replicas,omitempty" minimum:"0" maximum:"100" doc:"How many servers; 1 unless this or autoscale is set"`
	Autoscale      *Autoscale `json:"autoscale,omitempty" doc:"Follow the connections of the pool's endpoints, in place of replicas"`
	MaxUnavailable *int       `json:"max_unavailable,omitempty" minimum:"0" doc:"How many fewer may be ready during a change, if quota leaves no room for a new server beside the old. Unless set: 1, or 0 in a pool of one"`
}

// Autoscale has a pool's size follow its load.
type Autoscale struct {
	Min                  int `json:"min" minimum:"1"`
	Max                  int `json:"max" minimum:"1" maximum:"100"`
	ConnectionsPerServer int `json:"connections_per_server" minimum:"1" doc:"The active connections that one server should have"`
}

// Kind implements Spec.
func (*Pool) Kind() Kind { return KindPool }

// Links implements Spec.
func (p *Pool) Links() []Link {
	links := p.Server.Links()
	for i := range links {
		links[i].Field = "server." + links[i].Field
	}
	return links
}

// ConfigHash stands for the servers' spec. Nothing else of the pool's changes it. Viewers see it, so
// user data goes in with a salt that they do not: else they could test guesses at it.
func (p *Pool) ConfigHash(salt string) string {
	if !HoldsSecret(p) {
		salt = ""
	}
	server := p.Server // of these two, the order says nothing
	server.Uses, server.SecurityGroups = slices.Sorted(slices.Values(server.Uses)), slices.Sorted(slices.Values(server.SecurityGroups))
	return Hash([]any{&server, salt})[:12]
}

// Size is how many servers the pool is to have, if autoscaling has last chosen `scale`.
func (p *Pool) Size(scale int) int {
	switch {
	case p.Autoscale != nil:
		return min(max(scale, p.Autoscale.Min), p.Autoscale.Max)
	case p.Replicas != nil:
		return *p.Replicas
	default:
		return 1
	}
}

// Slack is how many fewer than size may be ready during a change.
func (p *Pool) Slack(size int) int {
	if p.MaxUnavailable != nil {
		return *p.MaxUnavailable
	}
	return min(1, max(0, size-1))
}

// Validate implements Spec.
func (p *Pool) Validate(report Report) {
	if len(p.Server.Volumes) > 0 {
		report("server.volumes", "cannot be set in a pool, whose servers come and go: keep data in a database or a bucket, named in uses")
	}
	p.Server.Validate(report.within("server"))
	if p.Server.BootVolume != "" {
		report("server.boot_volume", "cannot be set in a pool, whose servers each need a disk of their own: give a snapshot as image")
	}
	if p.Server.Power != "" {
		report("server.power", "cannot be set in a pool, which keeps its servers running: set replicas to 0")
	}
	for i, nic := range p.Server.Interfaces() {
		if nic.FixedIP != "" {
			report("server."+InterfaceField(i, "fixed_ip"), "cannot be set in a pool, whose servers each need their own: put an endpoint in front of them")
		}
	}
	if p.MaxUnavailable != nil {
		between(report, "max_unavailable", *p.MaxUnavailable, 0, MaxReplicas)
	}
	switch a := p.Autoscale; {
	case a == nil:
		p.Replicas = new(p.Size(0))
		between(report, "replicas", *p.Replicas, 0, MaxReplicas)
	case p.Replicas != nil:
		report("replicas", "cannot be given with autoscale, which decides it")
	default:
		between(report, "autoscale.min", a.Min, 1, MaxReplicas)
		between(report, "autoscale.max", a.Max, min(max(1, a.Min), MaxReplicas), MaxReplicas)
		between(report, "autoscale.connections_per_server", a.ConnectionsPerServer, 1, maxAmount)
	}
}

func between(report Report, field string, value, least, most int) {
	if value < least || value > most {
		report(field, "must be between %d and %d, not %d", least, most, value)
	}
}
