package simcloud

import (
	"encoding/json"
	"net/http"
)

// Cinder never asks Keystone whether a project exists, so it keeps quotas for any ID.

func (s *state) showVolumeQuotas(c *call) (any, error) {
	if c.flag("usage") {
		return volumeQuotaSet(c, s.usageView)
	}
	return volumeQuotaSet(c, s.limitView)
}

func showVolumeDefaults(c *call) (any, error) { return volumeQuotaSet(c, defaultView) }

func volumeQuotaSet(c *call, view func(string, resource) any) (any, error) {
	if !c.reaches(c.PathValue("target")) {
		return nil, policyRefusal("volume_extension:quotas:show")
	}
	return quotaSet(Volume, c.PathValue("target"), view), nil
}

func (s *state) updateVolumeQuotas(c *call) (any, error) {
	in, err := decode[map[string]json.RawMessage](c, "quota_set")
	if err != nil {
		return nil, err
	}
	delete(in, "tenant_id")
	delete(in, "id")
	limits, err := readLimits(Volume, in)
	if err != nil {
		return nil, err
	}
	if !c.admin {
		return nil, policyRefusal("volume_extension:quotas:update")
	}
	target := c.PathValue("target")
	if r, ok := s.belowUsage(target, limits); ok {
		return nil, badRequest("Quota %s limit must be equal or greater than existing resources. "+
			"Current usage is %d and the requested limit is %d.", r.name, s.usage(target, r), limits[r])
	}
	s.setLimits(target, limits)
	return object{"quota_set": quotaViews(Volume, target, s.limitView)}, nil
}

func (s *state) resetVolumeQuotas(c *call) (any, error) {
	if !c.admin {
		return nil, policyRefusal("volume_extension:quotas:delete")
	}
	s.resetLimits(c.PathValue("target"), Volume)
	return nil, nil
}

// checkVolumeQuota refuses more volumes or gigabytes than fit.
func (s *state) checkVolumeQuota(project string, count, size int) error {
	const overLimit = http.StatusRequestEntityTooLarge
	if s.exceeds(project, gigabytes, size) {
		return refuse(overLimit, "VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes quota. "+
			"Requested %dG, quota is %dG and %dG has been consumed.", size, s.limit(project, gigabytes), s.usage(project, gigabytes))
	}
	if count > 0 && s.exceeds(project, volumes, count) {
		return refuse(overLimit, "VolumeLimitExceeded: Maximum number of volumes allowed (%d) exceeded for quota 'volumes'.",
			s.limit(project, volumes))
	}
	return nil
}

func (s *state) checkVolumeSize(project string, size int) error {
	if limit := s.limit(project, volumeSize); limit >= 0 && size > limit {
		return refuse(http.StatusRequestEntityTooLarge,
			"VolumeSizeExceedsLimit: Requested volume size %dG is larger than maximum allowed limit %dG.", size, limit)
	}
	return nil
}
