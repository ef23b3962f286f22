package openstack

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// api is the version of a service's API that Slipway speaks.
type api struct {
	version string
	// major is 0 for an API without microversions. Else Slipway needs major.least, and asks for
	// no more than major.most.
	major, least, most int
}

var apis = map[infra.Service]api{
	infra.Compute:    {version: "v2.1", major: 2, least: 52, most: 60}, // 2.52 takes tags in a create.
	infra.Storage:    {version: "v3", major: 3, least: 0, most: 42},    // 3.42 grows an attached volume.
	infra.Networking: {version: "v2.0"},
	infra.Images:     {version: "v2"},
	infra.Buckets:    {version: "v1"},
	infra.Databases:  {version: "v1.0"},
	infra.Balancers:  {version: "v2"},
	infra.DNS:        {version: "v2"},
}

// address is a URL taken apart at its version: base/version/rest.
type address struct{ base, version, rest string }

var (
	versioned      = regexp.MustCompile(`^([^/]*//[^/]+/(?:.*/)?)(v\d+(?:\.\d+)?)/(.*)$`)
	projectPattern = regexp.MustCompile(`[%$]\((?:project|tenant)_id\)s`)
)

// parseAddress splits a URL. Base and rest end in a slash, unless rest is empty.
func parseAddress(url string) address {
	url = strings.TrimRight(url, "/") + "/"
	if m := versioned.FindStringSubmatch(url); m != nil {
		return address{base: m[1], version: m[2], rest: m[3]}
	}
	return address{base: url}
}

// root is where a service's paths begin, whichever version the address names, if any.
func (a address) root(service infra.Service, projectID string) string {
	root := a.base + apis[service].version + "/"
	switch service {
	case infra.Storage, infra.Databases: // Only newer releases can do without the project.
		return root + cmp.Or(a.rest, projectID+"/")
	case infra.Compute, infra.Buckets:
		return root + a.rest
	default:
		return root
	}
}

// endpoint returns the root of a service's paths and the microversion to ask it for.
func (r *Region) endpoint(ctx context.Context, s *session, service infra.Service) (root, microversion string, err error) {
	if service == infra.Identity {
		return s.keystone, "", nil
	}
	url := s.catalog.find(r.cloud.cfg, r.Name, service)
	if url == "" {
		return "", "", &Error{Class: Refused, Service: service, Message: fmt.Sprintf("the catalog has no %s endpoint of %s in region %s",
			strings.Join(r.cloud.cfg.Endpoint(r.Name, service).Interfaces, " or "), service.Product(), r.Name)}
	}
	addr := parseAddress(projectPattern.ReplaceAllLiteralString(url, s.login.ProjectID))
	if service == infra.Buckets {
		root, err = r.swiftAccount(addr.root(service, s.login.ProjectID))
		return root, "", err
	}
	if apis[service].major != 0 {
		microversion, err = r.cloud.microversion(ctx, s, service, addr)
	}
	return addr.root(service, s.login.ProjectID), microversion, err
}
