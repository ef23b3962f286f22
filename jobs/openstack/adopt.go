package openstack

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// Adoption only reads. It refuses whatever a sweep would call altered, since mending that would
// change the cloud, and it has no view on what the params do not name.

// mismatch says what the cloud has, where the spec says something else.
func mismatch(what string, has, wanted any) error {
	return refusal("in the cloud its %s is %v, and the spec says %v", what, has, wanted)
}

func listOrNone(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

// ours passes on the outcome of reading an object by its ID. An admin's token reads any project's,
// which get the same words as what does not exist.
func (r *Region) ours(noun, id, project string, err error) error {
	if is(err, NotFound) || err == nil && project != r.ProjectID {
		whose := "portal's"
		if r.ProjectID != r.portal {
			whose = "identity's"
		}
		return refusal("the %s project has no %s with the ID %s in %s", whose, noun, id, r.Name)
	}
	return err
}

func (c collection) getOurs(ctx context.Context, r *Region, id string) (neutronObject, error) {
	n, err := c.get(ctx, r, id)
	return n, r.ours(strings.ReplaceAll(string(c), "_", " "), id, n.ProjectID, err)
}

// where lists, by ID, the objects whose field has the value. It compares again, as a filter may be ignored.
func (c collection) where(ctx context.Context, r *Region, field, value string, of func(neutronObject) string) ([]neutronObject, error) {
	listed, err := c.list(ctx, r, url.Values{field: {value}})
	return matching(listed, of, value), listFailed(err)
}

func matching(all []neutronObject, of func(neutronObject) string, value string) []neutronObject {
	found := slices.DeleteFunc(slices.Clone(all), func(n neutronObject) bool { return of(n) != value })
	slices.SortFunc(found, func(a, b neutronObject) int { return cmp.Compare(a.ID, b.ID) })
	return found
}

func idOf(n neutronObject) string      { return n.ID }
func projectOf(n neutronObject) string { return n.ProjectID }
func networkOf(n neutronObject) string { return n.NetworkID }
func deviceOf(n neutronObject) string  { return n.DeviceID }
func portOf(n neutronObject) string    { return n.PortID }

// unfit is the error for an object that is not ready: one that is busy is waited for.
func unfit(phase infra.Phase, service infra.Service, status string) error {
	switch phase {
	case infra.Ready:
		return nil
	case infra.Busy:
		return &Error{Class: Conflict, Service: service, Message: "the cloud is at work on it: its status is " + tidy(status)}
	default:
		return refusal("its status is %s", tidy(status))
	}
}

// sameImage holds the image that the params name against the one that the cloud tells, which may
// be gone by now. Where it tells none, there is nothing to compare.
func sameImage(o Object, wanted, id, name string) error {
	if id == "" || wanted == id || wanted == name {
		return nil
	}
	if !o.Inventory.Knows(infra.Images) {
		return unread(infra.Images)
	}
	image, err := o.Inventory.Image(id)
	switch {
	case err != nil:
		return mismatch("image", id+" (no longer on offer)", wanted)
	case image.Name != wanted:
		return mismatch("image", image.Name+" ("+id+")", wanted)
	default:
		return nil
	}
}
