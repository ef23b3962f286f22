package server

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web"
)

// A preset is a fault that an admin can inject with one click.
type preset struct {
	name, title, expect string
	kind                spec.Kind
	// fault is nil for the expiry of tokens, which is over at once.
	fault *simcloud.Fault
}

var presets = []preset{
	{
		name: "503-after", title: "Nova makes the server and answers 503", kind: spec.KindServer,
		expect: "Slipway finds the server by its marker and adopts it. No second one is made.",
		fault:  &simcloud.Fault{Service: simcloud.Compute, Method: http.MethodPost, Path: "/servers$", Effect: simcloud.FailAfter},
	},
	{
		name: "reply-lost", title: "Neutron's replies to creates are lost", kind: spec.KindNetwork,
		expect: "Each create is carried out, and then the connection drops. Slipway searches before it sends any again.",
		fault:  &simcloud.Fault{Service: simcloud.Network, Method: http.MethodPost, Effect: simcloud.DropReply},
	},
	{
		name: "lands-late", title: "Cinder's creates land 25 seconds late", kind: spec.KindVolume,
		expect: "Slipway gives the create up for lost and sends it again. It keeps the first volume to land, and deletes the twin.",
		fault: &simcloud.Fault{
			Service: simcloud.Volume, Method: http.MethodPost, Path: "/volumes$", Effect: simcloud.LandLate, Delay: 25 * time.Second,
		},
	},
	{
		name: "cinder-down", title: "Cinder is down", kind: spec.KindVolume,
		expect: "Volumes back off, and go on when you clear the fault. Networks and servers are not slowed.",
		fault:  &simcloud.Fault{Service: simcloud.Volume},
	},
	{
		name: "hang", title: "Everything hangs", kind: spec.KindNetwork,
		expect: "No call is answered. The portal stays quick and accepts requests, which go on when you clear the fault.",
		fault:  &simcloud.Fault{Effect: simcloud.Hang},
	},
	{
		name: "429", title: "Neutron answers 429", kind: spec.KindNetwork,
		expect: "It asks to be left alone for 10 seconds each time, and Slipway does as it asks.",
		fault:  &simcloud.Fault{Service: simcloud.Network, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"10"}}},
	},
	{
		name: "no-quota", title: "Nova has no quota left", kind: spec.KindServer,
		expect: "Servers wait, with Nova's figures on show, and go on by themselves when you clear the fault.",
		fault: &simcloud.Fault{
			Service: simcloud.Compute, Method: http.MethodPost, Path: "/servers$", Status: http.StatusForbidden,
			Body:   `{"forbidden": {"code": 403, "message": "Quota exceeded for instances: Requested 1, but already used 10 of 10 instances"}}`,
			Header: http.Header{"X-Openstack-Request-Id": {"req-" + models.NewID()}},
		},
	},
	{
		name: "tokens-expire", title: "All tokens expire", kind: spec.KindNetwork,
		expect: "This happens once. The next call is refused, and Slipway signs in and sends it again; no request notices.",
	},
}

// faultBoard is the web.Simulator of the embedded cloud.
type faultBoard struct {
	cloud  *simcloud.Cloud
	mu     sync.Mutex
	active map[string]activeFault
}

type activeFault struct {
	since  time.Time
	remove func()
}

func newFaultBoard(cloud *simcloud.Cloud) *faultBoard {
	return &faultBoard{cloud: cloud, active: map[string]activeFault{}}
}

func (b *faultBoard) Faults() (faults []web.SimulatedFault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range presets {
		faults = append(faults, web.SimulatedFault{Name: p.name, Title: p.title, Expect: p.expect, Kind: p.kind, Since: b.active[p.name].since})
	}
	return faults
}

func (b *faultBoard) Inject(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(presets, func(p preset) bool { return p.name == name })
	if _, active := b.active[name]; active || i < 0 {
		return
	}
	if fault := presets[i].fault; fault != nil {
		b.active[name] = activeFault{time.Now(), b.cloud.Inject(*fault)}
	} else {
		b.cloud.ExpireTokens()
	}
}

func (b *faultBoard) Clear(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if fault, active := b.active[name]; active {
		fault.remove()
		delete(b.active, name)
	}
}
