package models

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Condition is how a service is doing.
type Condition string

// The conditions.
const (
	ConditionHealthy Condition = "healthy"
	// ConditionDegraded has failed some calls in the last minute.
	ConditionDegraded Condition = "degraded"
	// ConditionSlow has a call that seems to hang.
	ConditionSlow Condition = "slow"
	// ConditionFailing has failed its latest calls.
	ConditionFailing Condition = "failing"
)

const (
	failingStreak = 3
	degradedSlots = 6
	degradedRate  = 0.05
)

// Health is the state of the clouds and the pool.
type Health struct {
	Clouds []CloudHealth
	// Portal is the lane of the jobs that call no cloud.
	Portal Lane
}

// CloudHealth is the state of a cloud's services, Keystone first.
type CloudHealth struct {
	*Cloud
	Services []ServiceHealth
}

// ServiceHealth is the state of one service, in all regions.
type ServiceHealth struct {
	// Service is empty for Keystone.
	Service infra.Service
	infra.CallStats
	Lane Lane
	// Problem is why the last sign-in, or the last reading of what it offers, failed.
	Problem string
}

// Product is the service's name in a sentence.
func (s ServiceHealth) Product() string { return cmp.Or(s.Service.Product(), "Keystone") }

// Condition goes by the latest calls, so that it is soon well again when the service is.
func (s ServiceHealth) Condition() Condition {
	var lately infra.CallCount
	for _, slot := range s.Slots[infra.CallSlots-degradedSlots:] {
		lately.Calls, lately.Errors = lately.Calls+slot.Calls, lately.Errors+slot.Errors
	}
	// A refused sign-in is no error of Keystone's, but nothing works without one.
	disproved := s.Service != "" && s.Calls > 0 && s.Streak == 0
	switch {
	case s.Streak >= failingStreak || s.Problem != "" && !disproved:
		return ConditionFailing
	case s.OldestOpen >= hangsAfter:
		return ConditionSlow
	case lately.ErrorRate() >= degradedRate || s.Problem != "":
		return ConditionDegraded
	default:
		return ConditionHealthy
	}
}

// Health calls no cloud. The caller authorizes.
func (r Reader) Health(m Monitor) (*Health, error) {
	clouds, err := r.Clouds()
	if err != nil {
		return nil, err
	}
	lanes, err := r.Lanes()
	if err != nil {
		return nil, err
	}
	health := &Health{Portal: lanes[m.PortalLane]}
	for _, cloud := range clouds {
		problems := map[infra.Service]string{"": cloud.Problem}
		for _, region := range cloud.Regions {
			for _, offering := range region.Offerings {
				problems[offering.Service] = cmp.Or(problems[offering.Service], offering.Problem)
			}
		}
		var services []ServiceHealth
		for _, service := range slices.Concat([]infra.Service{""}, infra.Services) {
			if problem, offered := problems[service]; offered {
				services = append(services, ServiceHealth{service, m.Calls(cloud.Name, service), lanes[m.Lane(cloud.Name, service)], problem})
			}
		}
		health.Clouds = append(health.Clouds, CloudHealth{cloud, services})
	}
	return health, nil
}
