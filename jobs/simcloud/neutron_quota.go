package simcloud

import "encoding/json"

// Neutron never asks Keystone whether a project exists, so it keeps quotas for any ID.

func (s *state) showNetworkQuotas(view func(project string, r resource) any) handler {
	return func(c *call) (any, error) {
		if !c.reaches(c.PathValue("project")) {
			return nil, disallowed("get_quota")
		}
		return s.networkQuotas(c, view), nil
	}
}

func (s *state) showNetworkUsage(c *call) (any, error) {
	if !c.reaches(c.PathValue("project")) {
		return nil, forbidden("User does not have admin privileges: Only admin is authorized to access quotas for another project.").
			as("AdminRequired")
	}
	return s.networkQuotas(c, func(project string, r resource) any {
		return object{"limit": s.limit(project, r), "used": s.usage(project, r), "reserved": 0}
	}), nil
}

func (s *state) networkQuotas(c *call, view func(string, resource) any) object {
	views := quotaViews(Network, c.PathValue("project"), view)
	if !s.has(Routers) {
		delete(views, "router")
		delete(views, "floatingip")
	}
	return object{"quota": views}
}

// updateNetworkQuotas takes a limit below what is used.
func (s *state) updateNetworkQuotas(c *call) (any, error) {
	if !c.admin {
		return nil, disallowed("update_quota")
	}
	in, err := decode[map[string]json.RawMessage](c, "quota")
	if err != nil {
		return nil, err
	}
	delete(in, "force")
	if !s.has(Routers) && (in["router"] != nil || in["floatingip"] != nil) {
		return nil, badRequest("Unrecognized attribute(s) 'router, floatingip'")
	}
	limits, err := readLimits(Network, in)
	if err != nil {
		return nil, err
	}
	s.setLimits(c.PathValue("project"), limits)
	return s.networkQuotas(c, s.limitView), nil
}

func (s *state) resetNetworkQuotas(c *call) (any, error) {
	if !c.admin {
		return nil, disallowed("delete_quota")
	}
	if !s.resetLimits(c.PathValue("project"), Network) {
		return nil, notFound("Quota for tenant %s could not be found.", c.PathValue("project")).as("TenantQuotaNotFound")
	}
	return nil, nil
}

// checkNetworkQuota refuses n more objects of a type if they don't fit.
func (s *state) checkNetworkQuota(project, name string, n int) error {
	if s.exceeds(project, resource{Network, name}, n) {
		return conflict("Quota exceeded for resources: ['%s'].", name).as("OverQuota")
	}
	return nil
}
