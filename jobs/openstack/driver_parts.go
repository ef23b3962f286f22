package openstack

import (
	"context"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

var gone = infra.Seen{Phase: infra.Gone}

func (o Object) busy() infra.Seen { return infra.Seen{ID: o.ID, Phase: infra.Busy, Facts: o.Facts} }

// markedName is for a type that has nothing but its name to carry a marker. infra.CutMarker takes it apart.
func (o Object) markedName() string { return o.Name + "-" + o.Marker }

// paramsOf returns the params of an object that was given to the driver of their type.
func paramsOf[P any](o Object) *P {
	params, _ := any(o.Params).(*P)
	return params
}

// fields is the body of a call.
type fields map[string]any

// set adds a field unless it is empty, as the services refuse empty strings.
func (f fields) set(name, value string) fields {
	if value != "" {
		f[name] = value
	}
	return f
}

// exchange makes a call whose body and reply are each wrapped in {noun: …}.
func exchange[T any](ctx context.Context, r *Region, service infra.Service, method, path, noun string, body fields) (T, error) {
	var sent any
	if method != http.MethodGet {
		sent = fields{noun: body}
	}
	var reply map[string]*T
	var none T
	if err := r.call(ctx, service, method, path, sent, &reply); err != nil {
		return none, err
	}
	if reply[noun] == nil {
		return none, &Error{Class: Unknown, Service: service, Message: service.Product() + "'s reply holds no " + noun}
	}
	return *reply[noun], nil
}

// lookUp finds a name in the catalog of a service, such as an image's.
func lookUp[T any](o Object, service infra.Service, find func(*infra.Inventory, string) (T, error), name string) (T, error) {
	if !o.Inventory.Knows(service) {
		var none T
		return none, unread(service)
	}
	found, err := find(o.Inventory, name)
	if err != nil {
		return found, &Error{Class: Refused, Service: service, Message: err.Error()}
	}
	return found, nil
}

func unread(service infra.Service) error {
	return &Error{Class: Unavailable, Service: service, Message: service.Product() + " has not yet told what it offers"}
}

// zoneFor returns the zone that the object's params name or else, if the service has it, the zone
// of its neighbours.
func zoneFor(o Object, offered []string) string {
	if zone := infra.ZoneOf(o.Params); zone != "" || !slices.Contains(offered, o.Zone) {
		return zone
	}
	return o.Zone
}
