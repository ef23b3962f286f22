package openstack

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// quotaNames has the services' own name for each of infra.QuotaKeys, and how many of their units make one of ours.
var quotaNames = map[string]struct {
	name string
	unit int
}{
	"servers": {"instances", 1}, "vcpus": {"cores", 1}, "ram_gb": {"ram", 1024}, "volume_gb": {"gigabytes", 1}, "public_ips": {"floatingip", 1},
}

// A quota has no marker: it is a setting of our project, and goes by that project's ID.
func quotaDriver(service infra.Service) driver {
	return driver{
		service: service,
		find:    findQuota,
		create:  setQuota,
		update:  setQuota,
		delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
			return gone, resetQuota(ctx, r, service, o.ID)
		},
		read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
			limits, err := readQuota(ctx, b.Region, service, o.ID, false)
			if is(err, Refused) && Classify(err).Status == http.StatusBadRequest {
				return gone, nil // Nova's answer for a project that Keystone no longer has
			}
			return limits.seen(o), err
		},
	}
}

// limits is a quota in the service's own names.
type limits map[string]any

func (l limits) get(key string) (limit int, known bool) {
	number, known := l[quotaNames[key].name].(float64)
	return int(number), known
}

func (l limits) seen(o Object) infra.Seen {
	p := paramsOf[infra.ProjectQuota](o)
	seen := infra.Seen{ID: o.Peers[p.Project].ID, Phase: infra.Ready}
	for key, wanted := range p.Limits {
		limit, _ := l.get(key)
		seen.Differs = seen.Differs || limit != wanted*quotaNames[key].unit
	}
	return seen
}

func quotaPath(service infra.Service, projectID string, defaults bool) (path, noun string) {
	path, noun, suffix := "os-quota-sets/", "quota_set", "/defaults"
	if service == infra.Networking {
		path, noun, suffix = "quotas/", "quota", "/default"
	}
	if path += url.PathEscape(projectID); defaults {
		path += suffix
	}
	return path, noun
}

func readQuota(ctx context.Context, r *Region, service infra.Service, projectID string, defaults bool) (limits, error) {
	path, noun := quotaPath(service, projectID, defaults)
	return exchange[limits](ctx, r, service, http.MethodGet, path, noun, nil)
}

// findQuota takes limits that are as wanted, or any that is not the default, for the trace of a call.
func findQuota(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	p := paramsOf[infra.ProjectQuota](o)
	now, err := readQuota(ctx, r, p.Service, o.Peers[p.Project].ID, false)
	if is(err, Refused) && Classify(err).Status == http.StatusBadRequest {
		return nil, nil // Nova sets nothing for a project that is gone
	}
	seen := now.seen(o)
	if err != nil || !seen.Differs && len(p.Released) == 0 {
		return []infra.Seen{seen}, err
	}
	defaults, err := readQuota(ctx, r, p.Service, o.Peers[p.Project].ID, true)
	set := func(key string) bool { return now[quotaNames[key].name] != defaults[quotaNames[key].name] }
	if seen.Differs = seen.Differs || slices.ContainsFunc(p.Released, set); seen.Differs && !slices.ContainsFunc(infra.QuotaKeys[p.Service], set) {
		return nil, err
	}
	return []infra.Seen{seen}, err
}

func setQuota(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.ProjectQuota](o)
	body := fields{}
	if len(p.Released) > 0 {
		defaults, err := readQuota(ctx, r, p.Service, o.Peers[p.Project].ID, true)
		if err != nil {
			return infra.Seen{}, unsent(err)
		}
		for _, key := range p.Released {
			if limit, known := defaults.get(key); known {
				body[quotaNames[key].name] = limit
			}
		}
	}
	for key, limit := range p.Limits {
		body[quotaNames[key].name] = limit * quotaNames[key].unit
	}
	path, noun := quotaPath(p.Service, o.Peers[p.Project].ID, false)
	set, err := exchange[limits](ctx, r, p.Service, http.MethodPut, path, noun, body)
	return set.seen(o), err
}

func resetQuota(ctx context.Context, r *Region, service infra.Service, projectID string) error {
	path, _ := quotaPath(service, projectID, false)
	return forgiveAbsence(r.call(ctx, service, http.MethodDelete, path, nil, nil))
}

// defaultQuota is what a new project gets. It is read only where Slipway can make one.
func (r *Region) defaultQuota(ctx context.Context, service infra.Service) (quota map[string]int, err error) {
	login, err := r.cloud.Login(ctx)
	if err != nil || !login.Admin() || infra.QuotaKeys[service] == nil {
		return nil, err
	}
	defaults, err := readQuota(ctx, r, service, r.ProjectID, true)
	quota = map[string]int{}
	for _, key := range infra.QuotaKeys[service] {
		if limit, known := defaults.get(key); limit < 0 {
			quota[key] = -1
		} else if known {
			quota[key] = limit / quotaNames[key].unit
		}
	}
	return quota, optional(err)
}
