package simcloud

import (
	"encoding/json"
	"maps"
)

// policyRefusal is how Nova and Cinder refuse a caller who lacks a role.
func policyRefusal(rule string) error {
	return forbidden("Policy doesn't allow %s to be performed.", rule)
}

// computeQuotaTarget is the project whose quotas a call names. Nova asks Keystone whether it exists,
// with the caller's token, so only an admin is told that it doesn't.
func (s *state) computeQuotaTarget(c *call, action string, allowed bool) (string, error) {
	target := c.PathValue("target")
	if !c.admin && !allowed {
		return "", policyRefusal("os_compute_api:os-quota-sets:" + action)
	}
	if _, ok := s.projects.get(target); !ok && c.admin {
		return "", badRequest("Project ID %s is not a valid project.", target)
	}
	return target, nil
}

func (s *state) showComputeQuotas(view func(project string, r resource) any) handler {
	return func(c *call) (any, error) {
		target, err := s.computeQuotaTarget(c, "show", c.PathValue("target") == c.project)
		if err != nil {
			return nil, err
		}
		return quotaSet(Compute, target, view), nil
	}
}

func (s *state) showComputeDefaults(c *call) (any, error) {
	target, err := s.computeQuotaTarget(c, "defaults", true)
	if err != nil {
		return nil, err
	}
	return quotaSet(Compute, target, defaultView), nil
}

func (s *state) updateComputeQuotas(c *call) (any, error) {
	in, err := decode[map[string]json.RawMessage](c, "quota_set")
	if err != nil {
		return nil, err
	}
	force := string(in["force"]) == "true"
	delete(in, "force")
	limits, err := readLimits(Compute, in)
	if err != nil {
		return nil, err
	}
	target, err := s.computeQuotaTarget(c, "update", false)
	if err != nil {
		return nil, err
	}
	if r, ok := s.belowUsage(target, limits); ok && !force {
		return nil, badRequest("Quota limit %d for %s must be greater than or equal to already used and reserved %d.",
			limits[r], r.name, s.usage(target, r))
	}
	s.setLimits(target, limits)
	return object{"quota_set": quotaViews(Compute, target, s.limitView)}, nil
}

// resetComputeQuotas doesn't ask Keystone, so it works after the project is gone.
func (s *state) resetComputeQuotas(c *call) (any, error) {
	if !c.admin {
		return nil, policyRefusal("os_compute_api:os-quota-sets:delete")
	}
	s.resetLimits(c.PathValue("target"), Compute)
	return nil, nil
}

// quotaSet is the answer that Nova and Cinder share.
func quotaSet(service, project string, view func(string, resource) any) object {
	set := object{"id": project}
	maps.Copy(set, quotaViews(service, project, view))
	return object{"quota_set": set}
}

func (s *state) usageView(project string, r resource) any {
	return object{"limit": s.limit(project, r), "in_use": s.usage(project, r), "reserved": 0}
}
