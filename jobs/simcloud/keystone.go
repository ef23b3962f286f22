package simcloud

import (
	"net/http"
	"strings"
)

func (s *state) keystone() *service {
	const credentials = "/v3/users/{user}/application_credentials" //nolint:gosec // a route
	return &service{
		name: Identity, project: "keystone", kind: "identity", endpoint: "/v3",
		regions: []string{regionOne, regionTwo},
		explain: keystoneError,
		public: []route{
			{"GET /", http.StatusMultipleChoices, func(c *call) (any, error) {
				return object{"versions": object{"values": []object{keystoneVersion(c)}}}, nil
			}},
			{"GET /v3", http.StatusOK, func(c *call) (any, error) { return object{"version": keystoneVersion(c)}, nil }},
			{"POST /v3/auth/tokens", http.StatusCreated, s.issueToken},
		},
		routes: []route{
			{"GET /v3/auth/tokens", http.StatusOK, s.showToken},
			{"DELETE /v3/auth/tokens", http.StatusNoContent, s.revokeToken},
			{"GET /v3/auth/projects", http.StatusOK, listProjects},
			{"GET /v3/regions", http.StatusOK, listRegions},
			{"POST " + credentials, http.StatusCreated, s.createCredential},
			{"GET " + credentials, http.StatusOK, s.listCredentials},
			{"GET " + credentials + "/{id}", http.StatusOK, s.showCredential},
			{"DELETE " + credentials + "/{id}", http.StatusNoContent, s.deleteCredential},
		},
		steps: steps{stepExpireToken: s.tokens.delete},
	}
}

func keystoneVersion(c *call) object {
	return object{
		"id": "v3.14", "status": "stable", "updated": "2020-04-07T00:00:00Z",
		"links":       []object{link("self", c.base+"/v3/")},
		"media-types": []object{{"base": "application/json", "type": "application/vnd.openstack.identity-v3+json"}},
	}
}

func listProjects(*call) (any, error) {
	return object{"projects": mapped(userProjects, func(p named) object {
		return object{"id": p.ID, "name": p.Name, "domain_id": defaultDomain.ID, "enabled": true}
	})}, nil
}

func listRegions(*call) (any, error) {
	return object{"regions": mapped([]string{regionOne, regionTwo}, func(id string) object {
		return object{"id": id, "description": "", "parent_region_id": nil}
	})}, nil
}

func (s *state) catalog(origin, project string) []object {
	return mapped(s.services, func(svc *service) object {
		url := origin + "/" + svc.name + strings.ReplaceAll(svc.endpoint, "{project}", project)
		var endpoints []object
		for _, region := range svc.regions {
			for _, iface := range []string{"public", "internal"} {
				endpoints = append(endpoints, object{
					"id":        entity("endpoint", svc.name+region+iface).ID,
					"interface": iface, "region": region, "region_id": region, "url": url,
				})
			}
		}
		return object{"id": entity("service", svc.name).ID, "name": svc.project, "type": svc.kind, "endpoints": endpoints}
	})
}
