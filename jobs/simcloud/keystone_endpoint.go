package simcloud

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
)

var (
	endpointURL      = regexp.MustCompile(`^[a-zA-Z0-9+.-]+:.+`)
	projectReference = regexp.MustCompile(`[$%]\((project|tenant)_id\)s`)
)

type endpoint struct {
	ID, Service, Interface, Region, URL, Description string
	Disabled                                         bool
}

func (e *endpoint) key() string   { return e.ID }
func (e *endpoint) terms() []term { return []term{{"service", e.Service}} }

// urlFor fills in the URL, which Keystone takes for a Python format string.
func (e *endpoint) urlFor(project string) string {
	return strings.ReplaceAll(projectReference.ReplaceAllLiteralString(e.URL, project), "%%", "%")
}

func (e *endpoint) view(c *call) object {
	return described(e.Description, object{
		"id": e.ID, "service_id": e.Service, "interface": e.Interface, "region": nullable(e.Region), "region_id": nullable(e.Region),
		"url": e.URL, "enabled": !e.Disabled, "links": keystoneLinks(c, "/endpoints/"+e.ID),
	})
}

// saveEndpoint creates or updates.
func (s *state) saveEndpoint(c *call) (any, error) {
	e := endpoint{ID: hexID(uuid.NewString())}
	if c.Method == http.MethodPatch {
		old, err := catalogEntry(c, "endpoint", s.allEndpoints(c.origin), s.endpoints)
		if err != nil {
			return nil, err
		}
		e = *old
	}
	// Keystone keeps fields that it doesn't know, such as a name. Here they are dropped.
	in, err := decodeWith[struct {
		Interface, URL, Description, Region optional[string]
		RegionID                            optional[string] `json:"region_id"`
		Service                             optional[string] `json:"service_id"`
		Enabled                             *bool
	}](c, "endpoint")
	in.Interface.assign(&e.Interface)
	in.URL.assign(&e.URL)
	in.Description.assign(&e.Description)
	in.Region.assign(&e.Region)
	in.RegionID.assign(&e.Region)
	in.Service.assign(&e.Service)
	e.Disabled = !orDefault(in.Enabled, !e.Disabled)
	if err := cmp.Or(err, s.checkEndpoint(&e)); err != nil {
		return nil, err
	}
	s.endpoints.put(&e)
	return object{"endpoint": e.view(c)}, nil
}

func (s *state) checkEndpoint(e *endpoint) error {
	const maxURL = 225
	_, served := find(s.allServices(), e.Service)
	literal := strings.ReplaceAll(projectReference.ReplaceAllString(e.URL, ""), "%%", "")
	switch {
	case !slices.Contains([]string{"admin", "internal", "public"}, e.Interface):
		return badRequest("Invalid input for field 'interface': '%s' is not one of ['admin', 'internal', 'public']", e.Interface)
	case !endpointURL.MatchString(e.URL) || len(e.URL) > maxURL:
		return badRequest("Invalid input for field 'url': '%s' is too long or does not match '%s'", e.URL, endpointURL)
	case strings.Contains(literal, "%") || strings.Contains(literal, "$("):
		return badRequest("Cannot create an endpoint with an invalid URL: %s.", e.URL)
	case !slices.Contains([]string{"", regionOne, regionTwo}, e.Region):
		return badRequest("Expecting to find endpoint region_id in region table.")
	case !served:
		return badRequest("Expecting to find endpoint service_id in service table.")
	}
	return nil
}

func (s *state) listEndpoints(c *call) (any, error) {
	views := mapped(s.allEndpoints(c.origin), func(e *endpoint) object { return e.view(c) })
	return keystoneList(c, "endpoints", views, "service_id", "interface", "region_id"), nil
}

func (s *state) showEndpoint(c *call) (any, error) {
	e, err := catalogEntry(c, "endpoint", s.allEndpoints(c.origin), s.endpoints)
	if err != nil {
		return nil, err
	}
	return object{"endpoint": e.view(c)}, nil
}

func (s *state) deleteEndpoint(c *call) (any, error) {
	e, err := catalogEntry(c, "endpoint", s.allEndpoints(c.origin), s.endpoints)
	if err == nil {
		s.endpoints.delete(e.ID)
	}
	return nil, err
}
