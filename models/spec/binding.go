package spec

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const maxPlaces = 50

// The values of a spec's binding. Its canonical form leaves Immediate out.
const (
	Immediate            = "immediate"
	WaitForFirstConsumer = "wait_for_first_consumer"
)

// Deferral is how a resource waits for the first server that names it, to be made where that is.
type Deferral struct {
	// Service is the one that makes it.
	Service infra.Service
	// ByRegion is set if it goes to that server's region, and has no zone.
	ByRegion bool
	// Allowed are the zones, or the regions, that it may go to. With none, any will do.
	Allowed []string
}

// Place is "zone" or "region".
func (d *Deferral) Place() string {
	if d.ByRegion {
		return "region"
	}
	return "zone"
}

// Field is the name of Allowed in a spec.
func (d *Deferral) Field() string { return "allowed_" + d.Place() + "s" }

// Allows reports whether it may go to the zone, or the region.
func (d *Deferral) Allows(place string) bool {
	return len(d.Allowed) == 0 || slices.Contains(d.Allowed, place)
}

// DeferralOf returns nil for a spec, which may be nil, of something that is made at once.
func DeferralOf(s Spec) *Deferral {
	if deferrable, ok := s.(interface{ Deferral() *Deferral }); ok {
		return deferrable.Deferral()
	}
	return nil
}

// when returns the deferral if the binding asks for one.
func (d Deferral) when(binding string) *Deferral {
	if binding != WaitForFirstConsumer {
		return nil
	}
	return &d
}

// validate tidies a binding and the places allowed. zone is the one that the spec names, if any.
func (d Deferral) validate(report Report, binding *string, zone string) {
	switch *binding = strings.ToLower(strings.TrimSpace(*binding)); {
	case *binding == WaitForFirstConsumer && zone != "":
		report("zone", "cannot be set when the first consumer decides it: list it in allowed_zones")
	case *binding == WaitForFirstConsumer:
	case *binding != "" && *binding != Immediate:
		report("binding", "%q is neither %s nor %s", infra.Clip(*binding), Immediate, WaitForFirstConsumer)
	case len(d.Allowed) > 0:
		report(d.Field(), "goes only with binding: %s; to make it now, give its %s", WaitForFirstConsumer, d.Place())
	default:
		*binding = ""
	}
	if len(d.Allowed) > maxPlaces {
		report(d.Field(), "has %d entries; the most is %d", len(d.Allowed), maxPlaces)
		return
	}
	for i := range d.Allowed {
		if cloudName(report, indexed(d.Field(), i), &d.Allowed[i], true); slices.Contains(d.Allowed[:i], d.Allowed[i]) {
			report(indexed(d.Field(), i), "is listed twice")
		}
	}
}
