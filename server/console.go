package server

import (
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/web"
)

// console is what the admins' pages and routes get from the packages that they may not import.
type console struct {
	monitor   models.Monitor
	simulator web.Simulator
}

// newConsole takes the embedded simulator, or nil.
func newConsole(settings *Settings, clouds []*openstack.Cloud, simulator *simcloud.Cloud) console {
	c := console{monitor: models.Monitor{
		StuckAfter: settings.StuckAfter, RotateKeysEvery: settings.rotateKeysEvery, KeepHistory: settings.keepHistory,
		ServiceOf: openstack.ServiceOf, Lane: queue.Lane, PortalLane: queue.Portal,
		Calls: func(name string, service infra.Service) infra.CallStats {
			for _, cloud := range clouds {
				if cloud.Name() == name {
					return cloud.Stats(service)
				}
			}
			return infra.CallStats{} // another process has configured it since
		},
	}}
	if settings.mail != nil {
		c.monitor.MailServer = settings.mail.Address()
	}
	if simulator != nil {
		c.simulator = newFaultBoard(simulator)
	}
	return c
}
