package simcloud

import (
	"net/http"
	"slices"
	"strings"
)

func (s *state) catalogRoutes() []route {
	return []route{
		{"POST /v3/services", http.StatusCreated, adminOnly("create_service", s.saveCatalogService)},
		{"GET /v3/services", http.StatusOK, adminOnly("list_services", s.listCatalogServices)},
		{"GET /v3/services/{id}", http.StatusOK, adminOnly("get_service", s.showCatalogService)},
		{"PATCH /v3/services/{id}", http.StatusOK, adminOnly("update_service", s.saveCatalogService)},
		{"DELETE /v3/services/{id}", http.StatusNoContent, adminOnly("delete_service", s.deleteCatalogService)},
		{"POST /v3/endpoints", http.StatusCreated, adminOnly("create_endpoint", s.saveEndpoint)},
		{"GET /v3/endpoints", http.StatusOK, adminOnly("list_endpoints", s.listEndpoints)},
		{"GET /v3/endpoints/{id}", http.StatusOK, adminOnly("get_endpoint", s.showEndpoint)},
		{"PATCH /v3/endpoints/{id}", http.StatusOK, adminOnly("update_endpoint", s.saveEndpoint)},
		{"DELETE /v3/endpoints/{id}", http.StatusNoContent, adminOnly("delete_endpoint", s.deleteEndpoint)},
	}
}

// allServices are the cloud's own, then those that admins have added.
func (s *state) allServices() []*catalogService {
	own := mapped(s.services, func(svc *service) *catalogService {
		return &catalogService{ID: entity("service", svc.name).ID, Name: svc.project, Type: svc.kind}
	})
	return append(own, s.catalogServices.sorted()...)
}

// allEndpoints are likewise. The cloud's own aren't stored, since their URLs follow the caller's.
func (s *state) allEndpoints(origin string) (all []*endpoint) {
	for _, svc := range s.services {
		for _, region := range svc.regions {
			path := strings.NewReplacer("{project}", "$(project_id)s", "{reseller}", resellers[region]).Replace(svc.endpoint)
			for _, iface := range []string{"public", "internal"} {
				all = append(all, &endpoint{
					ID: entity("endpoint", svc.name+region+iface).ID, Service: entity("service", svc.name).ID,
					Interface: iface, Region: region, URL: origin + "/" + svc.name + path,
				})
			}
		}
	}
	return append(all, s.endpoints.sorted()...)
}

// catalog is that of a token.
func (s *state) catalog(origin, project string) []object {
	endpoints := map[string][]object{}
	for _, e := range s.allEndpoints(origin) {
		if !e.Disabled {
			endpoints[e.Service] = append(endpoints[e.Service], described(e.Description, object{
				"id": e.ID, "interface": e.Interface, "region": nullable(e.Region), "region_id": nullable(e.Region), "url": e.urlFor(project),
			}))
		}
	}
	enabled := slices.DeleteFunc(s.allServices(), func(svc *catalogService) bool { return svc.Disabled })
	return mapped(enabled, func(svc *catalogService) object {
		return object{"id": svc.ID, "name": svc.Name, "type": svc.Type, "endpoints": list(endpoints[svc.ID])}
	})
}

// described adds a description if there is one: to Keystone's catalog it is just an extra field.
func described(description string, view object) object {
	if description != "" {
		view["description"] = description
	}
	return view
}

// catalogEntry finds the service or endpoint that a call names. Only those that are stored can change.
func catalogEntry[T row](c *call, noun string, all []T, stored *table[T]) (T, error) {
	r, ok := find(all, c.PathValue("id"))
	switch {
	case !ok:
		return r, notFound("Could not find %s: %s.", noun, c.PathValue("id"))
	case !stored.has(r.key()) && c.Method != http.MethodGet && c.Method != http.MethodHead:
		return r, forbidden("The simulated cloud's own catalog entries cannot be changed.")
	}
	return r, nil
}
