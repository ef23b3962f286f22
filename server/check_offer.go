package server

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// regionOffer is what each of a region's services answered. Its methods put that into words.
type regionOffer map[infra.Service]serviceOffer

type serviceOffer struct {
	infra.Inventory
	err error
}

// without says why the services can't be counted on, or returns "" if they all answered.
func (o regionOffer) without(services ...infra.Service) string {
	for _, service := range services {
		if answer, ok := o[service]; !ok {
			return "no: there is no " + service.Product()
		} else if answer.err != nil {
			return "unknown: " + service.Product() + " failed"
		}
	}
	return ""
}

func (o regionOffer) services() string {
	var names []string
	for _, service := range infra.Services {
		if _, ok := o[service]; ok {
			names = append(names, fmt.Sprintf("%s (%s)", service, service.Product()))
		}
	}
	return strings.Join(names, ", ")
}

func (o regionOffer) servers() string {
	nova, images := o[infra.Compute], o[infra.Images].Images
	answer := fmt.Sprintf("yes (sizes: %d; images: %d; zones: %s)", len(nova.Flavors), len(images), joinOr(nova.Zones, "not listed"))
	if len(nova.Flavors) == 0 || len(images) == 0 {
		answer = fmt.Sprintf("no: it takes a size and an image, and the project sees %d and %d", len(nova.Flavors), len(images))
	}
	return cmp.Or(o.without(infra.Compute, infra.Images, infra.Networking), o.barred("servers"), answer)
}

func (o regionOffer) ownNetworks() string {
	answer := "yes, with routers"
	if !o[infra.Networking].Routers || o.barred("routers") != "" {
		answer = "yes, but without routers"
	}
	return cmp.Or(o.without(infra.Networking), o.barred("networks"), answer)
}

func (o regionOffer) publicAddresses() string {
	external := o.networks(func(n infra.ExistingNetwork) bool { return n.External })
	answer := "yes, from " + strings.Join(external, ", ")
	if !o[infra.Networking].Routers {
		answer = "no: Neutron offers no routers"
	} else if len(external) == 0 {
		answer = "no: there is no external network"
	}
	return cmp.Or(o.without(infra.Networking), o.barred("public_ips"), answer)
}

func (o regionOffer) sharedNetworks() string {
	return cmp.Or(o.without(infra.Networking), joinOr(o.networks(func(n infra.ExistingNetwork) bool { return n.Shared }), "none"))
}

func (o regionOffer) volumes() string {
	cinder := o[infra.Storage]
	return cmp.Or(o.without(infra.Storage), o.barred("volumes"),
		fmt.Sprintf("yes (types: %s; zones: %s)", joinOr(cinder.VolumeTypes, "not listed"), joinOr(cinder.VolumeZones, "not listed")))
}

func (o regionOffer) buckets() string {
	if o[infra.Buckets].SwiftRefuses {
		return "no: Swift refuses this account, which may lack one of its operator roles"
	}
	return cmp.Or(o.without(infra.Buckets), "yes")
}

func (o regionOffer) databases() string {
	trove := o[infra.Databases]
	versions := trove.Versions(spec.MySQL)
	answer := "yes (MySQL versions: " + joinOr(versions, "not listed") + ")"
	if len(versions) == 0 && len(trove.Datastores) > 0 {
		answer = "no: Trove has no datastore named mysql"
	}
	return cmp.Or(o.without(infra.Databases, infra.Compute, infra.Networking), answer)
}

func (o regionOffer) networks(wanted func(infra.ExistingNetwork) bool) []string {
	var names []string
	for _, n := range o[infra.Networking].Networks {
		if wanted(n) {
			names = append(names, n.Name)
		}
	}
	return names
}

// barred says so if a quota is 0, which is how clouds withhold a feature from a project.
func (o regionOffer) barred(quota string) string {
	for _, answer := range o {
		for _, q := range answer.Quotas {
			if q.Name == quota && q.Limit == 0 {
				return "no: the quota of " + quota + " is 0"
			}
		}
	}
	return ""
}

func (o regionOffer) quota(service infra.Service) string {
	var figures []string
	for _, q := range o[service].Quotas {
		if q.Limit < 0 {
			figures = append(figures, fmt.Sprintf("%s %d (no limit)", q.Name, q.Used))
		} else {
			figures = append(figures, fmt.Sprintf("%s %d/%d", q.Name, q.Used, q.Limit))
		}
	}
	return strings.Join(figures, ", ")
}

func joinOr(names []string, otherwise string) string {
	return cmp.Or(strings.Join(names, ", "), otherwise)
}
