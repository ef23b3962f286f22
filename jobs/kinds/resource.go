package kinds

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Resource is a valid spec in its surroundings.
type Resource struct {
	Name string
	Spec spec.Spec
	// Was is the spec that it has now, or nil. What has not changed since is not checked again, so
	// that a retired image does not stand in the way of an unrelated edit.
	Was spec.Spec
	// Remade has the keys of the objects that are to be deleted and made again. What those are made
	// from is checked even if it has not changed.
	Remade []string
	// Linked holds the specs of the resources that Spec names.
	Linked map[string]spec.Spec
	// Inventory is nil while the cloud has never answered. Names are then taken on trust, and the
	// drivers look them up.
	Inventory *infra.Inventory
	// Cloud is where it goes, in Region, and Identity names the identity whose project it is in, if any.
	Cloud            *models.Cloud
	Region, Identity string
	Policy           spec.Policy
	// Admin is whether an admin of the portal is asking.
	Admin bool

	// Labels are its own, and Parent names the pool that has made it, if any.
	Labels map[string]string
	Parent string
	// Expired is set while the lease that counts for it has ended: its servers are then shelved.
	Expired bool
	// Deferred is set while it waits for a consumer, and has none.
	Deferred bool
	// Members has, for a kind that Follows, the ready children of each resource that it names.
	Members map[string]map[string]*spec.Server
	// Origin is the team's resource that it is filled from, if there is one that fits. Inventory offers it too, if it is an image.
	Origin *Resource
	// Issuer is the identity that a credential is for. Both come with their Rows.
	Issuer *Resource

	// Stored is its row, or nil if it is new. Rows are the objects that it has now: a plan reads them
	// only for a kind with Upkeep or Spent, and for a credential of an identity.
	Stored *models.Resource
	Rows   []*models.Object
	// Children is given to Upkeep and to Brood.
	Children []Child
	Action   models.Action
	Now      time.Time
}

// Stored is a resource as its kind's Upkeep and Credentials take it.
func Stored(r *models.Resource, rows []*models.Object, now time.Time) Resource {
	return Resource{Name: r.Name, Spec: r.Spec, Region: r.Region, Stored: r, Rows: rows, Now: now}
}

func (r Resource) ref(key string) infra.Ref { return infra.NewRef(r.Name, key) }

func (r Resource) remakes(key string) bool { return slices.Contains(r.Remade, key) }

// specs returns the resource's spec and the one that it had, which is empty if it is new.
func specs[S any](r Resource) (now, was *S) {
	now, _ = any(r.Spec).(*S)
	if was, _ = any(r.Was).(*S); was == nil {
		was = new(S)
	}
	return now, was
}

// requires reports a service that the region lacks, and returns whether its lists can be used.
func (r Resource) requires(service infra.Service, what, field string, report Report) bool {
	if r.Inventory.Lacks(service) {
		report(field, fmt.Errorf("this region of the cloud has no %s: it does not run %s", what, service.Product()))
		return false
	}
	return r.Inventory.Knows(service)
}

// checkChoice takes a name on trust when the list is empty: a cloud's policy may hide it.
func checkChoice(report Report, field, noun, name, was string, offered []string) {
	if name != "" && name != was && len(offered) > 0 {
		report.check(field, infra.OneOf(noun, name, offered))
	}
}

// mayAdminister says why Slipway cannot make what only an admin of the cloud can.
func (r Resource) mayAdminister(what string) error {
	switch {
	case r.Cloud.ProjectID == "":
		return errors.New("the cloud has not answered yet, so it is not known whether Slipway may make " + what + " there; try again in a moment")
	case !r.Cloud.Admin:
		return fmt.Errorf("Slipway's account on %s cannot make %s: it lacks the role admin. `slipway check` tells an admin of the portal more", //nolint:staticcheck // a name
			r.Cloud.Name, what)
	default:
		return nil
	}
}
