package simcloud

import (
	"net/http"
	"slices"
	"strings"
)

var (
	// lbProviders are the enabled drivers, the default first.
	lbProviders = []string{"amphorav1", "amphora"}

	errPolicy = forbidden("Policy does not allow this request to be performed.")
)

func (s *state) octavia() *service {
	var routes []route
	for _, rt := range slices.Concat(
		s.balancerAPI().routes(), s.listenerAPI().routes(), s.lbPoolAPI().routes(), s.memberAPI().routes(), s.monitorAPI().routes(),
		[]route{
			{"GET /providers", http.StatusOK, listProviders},
			{"GET /quotas/{project}", http.StatusOK, s.showBalancerQuotas},
			{"GET /loadbalancers/{id}/status", http.StatusOK, s.showStatusTree},
			{"GET /loadbalancers/{id}/statuses", http.StatusOK, s.showStatusTree},
			{"GET /loadbalancers/{id}/stats", http.StatusOK, s.showBalancerStatistics},
			{"GET /listeners/{id}/stats", http.StatusOK, s.showListenerStatistics},
			{"PUT /pools/{pool}/members", http.StatusAccepted, s.replaceMembers},
		},
	) {
		for _, prefix := range []string{" /v2/lbaas", " /v2.0/lbaas"} {
			routes = append(routes, route{strings.Replace(rt.pattern, " ", prefix, 1), rt.status, forBalancerMembers(rt.handle)})
		}
	}
	return &service{
		name: LoadBalancer, project: "octavia", kind: "load-balancer", regions: []string{regionOne},
		explain: func(r *refusal) any { return object{"faultcode": "Client", "faultstring": r.message, "debuginfo": nil} },
		public: []route{{"GET /", http.StatusOK, func(c *call) (any, error) {
			self := []object{link("self", c.base+"/v2")}
			return object{"versions": []object{
				{"id": "v2.0", "status": "SUPPORTED", "links": self}, {"id": "v2.26", "status": "CURRENT", "links": self},
			}}, nil
		}}},
		routes: routes,
		steps:  steps{stepSettleBalancer: on(s.balancers, s.settleBalancer)},
	}
}

// forBalancerMembers is Octavia's default policy: to be a member of the project is not enough.
func forBalancerMembers(handle handler) handler {
	return func(c *call) (any, error) {
		if !c.admin && !slices.Contains(c.token.Roles, balancerRole) {
			return nil, errPolicy
		}
		return handle(c)
	}
}

func listProviders(*call) (any, error) {
	return object{"providers": mapped(lbProviders, func(name string) object { return object{"name": name, "description": "Amphora"} })}, nil
}

func (s *state) showBalancerQuotas(c *call) (any, error) {
	project := c.PathValue("project")
	if !c.reaches(project) {
		return nil, errPolicy
	}
	limits := object{"l7policy": -1, "l7rule": -1}
	for r := range defaultQuotas {
		if r.service == LoadBalancer {
			limits[r.name] = s.limit(project, r)
		}
	}
	return object{"quota": limits}, nil
}

// checkBalancerQuota refuses n more objects of a type, which is named as in Octavia's messages.
func (s *state) checkBalancerQuota(project, title string, n int) error {
	if n > 0 && s.exceeds(project, balancerResource(title), n) {
		return forbidden("Quota has been met for resources: %s", title)
	}
	return nil
}

func balancerResource(title string) resource {
	return resource{LoadBalancer, strings.ReplaceAll(strings.ToLower(title), " ", "_")}
}

func validationFailure(format string, args ...any) error {
	return badRequest("Validation failure: "+format, args...)
}

func invalidAttribute(field string, value any, why string, args ...any) error {
	return badRequest("Invalid input for field/attribute %s. Value: '%v'. "+why, append([]any{field, value}, args...)...)
}

func oneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalidAttribute(field, value, "Value should be one of: %s", strings.Join(allowed, ", "))
	}
	return nil
}

func between(field string, value, least, most int) error {
	switch {
	case value < least:
		return invalidAttribute(field, value, "Value should be greater or equal to %d", least)
	case value > most:
		return invalidAttribute(field, value, "Value should be lower or equal to %d", most)
	}
	return nil
}
