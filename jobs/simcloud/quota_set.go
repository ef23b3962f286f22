package simcloud

import (
	"encoding/json"
	"math"
)

// quotaViews shows each of a service's quotas by name.
func quotaViews(service, project string, view func(project string, r resource) any) object {
	views := object{}
	for r := range defaultQuotas {
		if r.service == service {
			views[r.name] = view(project, r)
		}
	}
	return views
}

func defaultView(_ string, r resource) any { return defaultQuotas[r] }

func (s *state) limitView(project string, r resource) any { return s.limit(project, r) }

// readLimits checks the body of a change to a service's quotas.
func readLimits(service string, in map[string]json.RawMessage) (amounts, error) {
	limits := amounts{}
	for name, value := range in {
		r := resource{service, name}
		if _, ok := defaultQuotas[r]; !ok {
			return nil, badRequest("Invalid input: '%s' is not a quota.", name)
		}
		var number json.Number // which may come as a string
		_ = json.Unmarshal(value, &number)
		limit, err := number.Int64()
		if err != nil || limit < -1 || limit > math.MaxInt32 {
			return nil, badRequest("Invalid input for %s: %s is not an integer from -1 to %d.", name, value, math.MaxInt32)
		}
		limits[r] = int(limit)
	}
	return limits, nil
}

// belowUsage finds a limit that is less than what the project uses.
func (s *state) belowUsage(project string, limits amounts) (resource, bool) {
	for r, limit := range limits {
		if limit >= 0 && limit < s.usage(project, r) {
			return r, true
		}
	}
	return resource{}, false
}

func (s *state) setLimits(project string, limits amounts) {
	for r, limit := range limits {
		s.quotas.put(&quota{ID: quotaID(project, r), Limit: limit, Project: project, Service: r.service})
	}
}

// resetLimits returns a project to a service's defaults, and reports whether it had limits of its own.
func (s *state) resetLimits(project, service string) (had bool) {
	for r := range defaultQuotas {
		if _, ok := s.quotas.get(quotaID(project, r)); ok && r.service == service {
			s.quotas.delete(quotaID(project, r))
			had = true
		}
	}
	return had
}
