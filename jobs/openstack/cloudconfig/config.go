// Package cloudconfig reads the files and variables that the openstack command reads: clouds.yaml
// with its companions, openrc scripts and OS_* variables. It makes no network call and runs nothing.
package cloudconfig

import (
	"cmp"

	"github.com/slipway-portal/slipway/models/infra"
)

// Config is all that it takes to reach one cloud. It is safe to print and to log.
type Config struct {
	Name string
	// Source says where the settings were read, for messages.
	Source string
	Auth   Auth
	TLS    TLS
	// Region is the default region. Empty leaves the choice to the catalog.
	Region string
	// Regions, unless empty, are the only regions to use.
	Regions []string
	// Endpoints says how to reach the services, by region. The key "" stands for all other regions.
	Endpoints map[string]map[infra.Service]Endpoint
}

// Endpoint says how to reach a service in a region.
func (c Config) Endpoint(region string, service infra.Service) Endpoint {
	services, ok := c.Endpoints[region]
	if !ok {
		services = c.Endpoints[""]
	}
	endpoint := services[service]
	if len(endpoint.Interfaces) == 0 {
		endpoint.Interfaces = []string{"public"}
	}
	endpoint.Region = cmp.Or(endpoint.Region, region)
	return endpoint
}

// Endpoint picks a service's address from the catalog, or overrides it.
type Endpoint struct {
	// Types are the catalog types to look for, best first. Empty means [ServiceTypes].
	Types []string
	// Interfaces holds public, internal or admin, best first.
	Interfaces []string
	Region     string
	// Override is used in place of the catalog's address.
	Override string
}

// ServiceTypes lists the names that a service goes by in catalogs and settings, best first.
func ServiceTypes(service infra.Service) []string {
	if service == infra.Storage {
		return []string{"volumev3", "block-storage", "block-store", "volume", "volumev2"}
	}
	return []string{string(service)}
}

// Method is a way of signing in. Its value reads well in a sentence.
type Method string

// The ways in which Slipway signs in.
const (
	Password              Method = "password"
	Token                 Method = "token"
	ApplicationCredential Method = "application credential"
)

// Auth is what Keystone is told.
type Auth struct {
	// URL is auth_url as it was given, with or without a version.
	URL    string
	Method Method
	// Secret is the password, the token or the application credential's secret.
	Secret                 Secret
	Credential             Ref
	User, UserDomain       Ref
	Project, ProjectDomain Ref
	TrustID                string
}

// Ref names something in Keystone. Where both are set, the ID counts.
type Ref struct{ ID, Name string }

// String is the ID, or else the name.
func (r Ref) String() string { return cmp.Or(r.ID, r.Name) }
