package models

import (
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// A call that has had no answer for this long is taken to hang.
const hangsAfter = 10 * time.Second

// Monitor is what the operator's console must know that is not in the database.
type Monitor struct {
	// StuckAfter is how long a request may go without finishing a step.
	StuckAfter time.Duration
	// ServiceOf is the service that makes objects of a type.
	ServiceOf func(infra.Type) infra.Service
	// Lane names the queue of a service's jobs, and Calls sums up the calls to it. Keystone is "".
	Lane  func(cloud string, service infra.Service) string
	Calls func(cloud string, service infra.Service) infra.CallStats
	// PortalLane is the queue of the jobs that call no cloud.
	PortalLane string
	// RotateKeysEvery is the key ring's schedule, or 0.
	RotateKeysEvery time.Duration
	// KeepHistory is how long history is kept, or 0 for ever.
	KeepHistory time.Duration
	// MailServer is a host and a port, or empty.
	MailServer string
}
