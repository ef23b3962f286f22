package simcloud

import (
	"net/http"
	"slices"
)

func (s *state) neutron() *service {
	routes := slices.Concat(
		[]route{
			{"GET /v2.0/extensions", http.StatusOK, s.listExtensions},
			{"GET /v2.0/extensions/{alias}", http.StatusOK, s.showExtension},
			{"GET /v2.0/quotas/{project}", http.StatusOK, s.showNetworkQuotas(s.limitView)},
			{"GET /v2.0/quotas/{project}/default", http.StatusOK, s.showNetworkQuotas(defaultView)},
			{"PUT /v2.0/quotas/{project}", http.StatusOK, s.updateNetworkQuotas},
			{"DELETE /v2.0/quotas/{project}", http.StatusNoContent, s.resetNetworkQuotas},
			{"GET /v2.0/quotas/{project}/details", http.StatusOK, s.showNetworkUsage},
			{"GET /v2.0/quotas/{project}/details.json", http.StatusOK, s.showNetworkUsage},
		},
		s.networkAPI().routes(), s.subnetAPI().routes(), s.portAPI().routes(), s.groupAPI().routes(), s.ruleAPI().routes(),
	)
	if s.has(Routers) {
		routes = slices.Concat(routes, s.routerAPI().routes(), s.floatingIPAPI().routes(), []route{
			{"PUT /v2.0/routers/{id}/add_router_interface", http.StatusOK, s.addInterface},
			{"PUT /v2.0/routers/{id}/remove_router_interface", http.StatusOK, s.removeInterface},
		})
	}
	return &service{
		name: Network, project: "neutron", kind: "network", regions: []string{regionOne},
		explain: neutronError,
		public: []route{{"GET /", http.StatusOK, func(c *call) (any, error) {
			return object{"versions": []object{{"id": "v2.0", "status": "CURRENT", "links": []object{link("self", c.base+"/v2.0/")}}}}, nil
		}}},
		routes: routes,
	}
}

func (s *state) extensions() []string {
	aliases := []string{
		"empty-string-filtering", "filter-validation", "net-mtu", "pagination", "port-security", "project-id", "provider",
		"quota_details", "quotas", "security-group", "security-groups-normalized-cidr",
		"standard-attr-description", "standard-attr-revisions", "standard-attr-timestamp",
	}
	if s.has(Routers) {
		aliases = append(aliases, "external-net", "router")
	}
	return aliases
}

func extensionView(alias string) object {
	return object{"alias": alias, "name": alias, "description": "", "updated": "2020-07-15T10:00:00-00:00", "links": []object{}}
}

func (s *state) listExtensions(*call) (any, error) {
	return object{"extensions": mapped(s.extensions(), extensionView)}, nil
}

func (s *state) showExtension(c *call) (any, error) {
	alias := c.PathValue("alias")
	if !slices.Contains(s.extensions(), alias) {
		return nil, notFound("Extension with alias %s does not exist", alias)
	}
	return object{"extension": extensionView(alias)}, nil
}

func invalidInput(format string, args ...any) error {
	return badRequest("Invalid input for operation: "+format+".", args...).as("InvalidInput")
}

func disallowed(rule string) error {
	return forbidden("rule:%s is disallowed by policy", rule).as("PolicyNotAuthorized")
}
