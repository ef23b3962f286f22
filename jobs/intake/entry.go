package intake

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// entry is one resource on its way through the planner.
type entry struct {
	Item
	// at locates it in the order. It is empty for a resource that the order takes along.
	at       string
	deleting bool
	// stored is the resource as it is now, or nil. id is its ID, or the one that it will have.
	stored *models.Resource
	id     string

	resource kinds.Resource
	declared []kinds.Object
	// objects is all its rows as they will be, the unwanted ones first.
	objects []*models.Object
	// newRows is whether any of them is new, and replaced whether one takes the place of
	// something in the cloud that holds data or an address.
	newRows, replaced bool
	// remade has the keys of all that is deleted to be made again.
	remade []string
	// mended is whether a repair puts any of them right in place.
	mended bool
	// redone is set when its main object is to be given its params again, whatever it has been given.
	redone bool
	// tended is set when the order only acts on it, as it is.
	tended bool
	// along is set when the order only brings it about. See models.Change.Along.
	along bool
	// broods is set when its kind is to be asked what becomes of its children.
	broods bool
	// origin is its spec's, with a resource's name in place of its ID. unfit says why the team's will not do.
	origin spec.Link
	unfit  string
	// unbound is set while it waits for a consumer to place it, and consumers names those that it has.
	unbound   bool
	consumers []string
	// promised is set while it waits for the servers of a pool. Slipway adds those by itself, so it counts from now.
	promised bool
	// shed is whether any of its rows is no longer wanted.
	shed bool
	// uses is what it will count for against the team's limits.
	uses spec.Usage
	// lease is the one that it will have, and woken is set when that brings its servers back.
	lease models.Lease
	woken bool
	// housed is set when an empty Identity means the portal's own project, and not the usual one.
	housed bool

	// An environment has these.
	blueprint *blueprint.Blueprint
	formulas  map[string]models.Formula
	parts     []*entry
	// rendered is set on one of its parts.
	rendered *blueprint.Part
}

// takenAlong makes an entry of a resource as it is.
func takenAlong(resource *models.Resource) *entry {
	return &entry{Item: itemOf(resource), stored: resource, id: resource.ID, along: resource.Parent != "", lease: resource.Lease}
}

// following makes an entry of a resource that is to be declared again, because others have changed.
func following(resource *models.Resource) *entry {
	e := takenAlong(resource)
	e.tended, e.along = true, true
	return e
}

func (e *entry) parentName() string {
	switch {
	case e.stored != nil:
		return e.stored.Parent
	case e.parent != nil:
		return e.parent.Name
	default:
		return ""
	}
}

func (e *entry) hasParent() bool { return e.parentName() != "" }

// replica reports whether it is a child that its parent counts for, and may replace at any time.
func (e *entry) replica() bool {
	return e.hasParent() && e.part == "" && (e.stored == nil || e.stored.Part == "")
}

// restatesChild reports whether it only repeats a built child, as a file of what was read back
// does. The planner passes over it, so that its parent alone has a say.
func (e *entry) restatesChild() bool {
	was := e.stored
	if was == nil || was.Parent == "" || !was.State.Built() || e.along || e.deleting || e.Under != "" || e.Spec == nil {
		return false
	}
	stays := cmp.Or(e.Cloud, was.Cloud) == was.Cloud && cmp.Or(e.Region, was.Region) == was.Region && cmp.Or(e.Identity, was.Identity) == was.Identity
	return stays && e.Spec.Kind() == was.Kind && !e.edited()
}

func itemOf(r *models.Resource) Item {
	return Item{
		Name: r.Name, Spec: r.Spec, Description: r.Description, Labels: r.Labels,
		Cloud: r.Cloud, Region: r.Region, Identity: r.Identity, Import: r.Import, ExpiresAt: r.Lease.Asked, part: r.Part,
	}
}

func (e *entry) kind() spec.Kind {
	switch {
	case e.stored != nil:
		return e.stored.Kind
	case e.deleting:
		return ""
	default:
		return e.Spec.Kind()
	}
}

// newGeneration reports whether what is wanted in the cloud changes.
func (e *entry) newGeneration() bool {
	if e.deleting {
		return e.stored != nil && !e.stored.Doomed
	}
	if e.tended {
		return false
	}
	return e.stored == nil || e.stored.Doomed || e.newRows || e.mended || e.stored.Import != e.Import || spec.Hash(e.stored.Spec) != spec.Hash(e.Spec)
}

// importing reports whether its objects are to be adopted, and are not yet ours to change or delete.
func (e *entry) importing() bool {
	if e.stored == nil {
		return e.Import != ""
	}
	return e.stored.Importing()
}

func (e *entry) timeout() time.Duration {
	switch timeouts := kinds.Of(e.kind()).Timeouts; e.verb() {
	case models.VerbDelete:
		return timeouts.Delete
	case models.VerbUpdate:
		return timeouts.Update
	case models.VerbReplace:
		return timeouts.Delete + timeouts.Create
	default:
		return timeouts.Create
	}
}

func (e *entry) edited() bool {
	return e.newGeneration() || !e.deleting && (e.stored.Description != e.Description || !maps.Equal(e.stored.Labels, e.Labels) || e.leaseEdited())
}

// recounted reports whether a pool has brought what is deferred into the team's use, or taken it out.
func (e *entry) recounted() bool {
	return e.resource.Deferred && e.stored != nil && !maps.Equal(e.uses, e.stored.Uses)
}

// open reports whether the loop has anything to do or to judge. If so the request waits for it,
// even when it changes nothing, so that success always means built.
func (e *entry) open() bool {
	if e.stored == nil {
		return !e.deleting
	}
	republishes := (kinds.Of(e.kind()).Publishes != nil || e.blueprint != nil) && e.newGeneration()
	return e.deleting || e.broods || republishes || !e.stored.State.Built() || len(e.unsettled()) > 0 || slices.ContainsFunc(e.parts, (*entry).open)
}

func (e *entry) unsettled() []*models.Object {
	var work []*models.Object
	for _, object := range e.objects {
		if !object.Settled() {
			work = append(work, object)
		}
	}
	return work
}

func (e *entry) verb() models.Verb {
	switch {
	case e.deleting && e.stored == nil:
		return models.VerbNone
	case e.deleting:
		return models.VerbDelete
	case e.stored == nil:
		return models.VerbCreate
	case e.replaced:
		return models.VerbReplace
	case e.resource.Deferred && e.tended:
		return models.VerbNone
	case e.stored.State == models.ResourceFailed && e.stored.ReadyAt == nil || e.unbound && len(e.declared) > 0:
		return models.VerbCreate
	case e.edited() || e.stored.State == models.ResourceFailed || e.broods || e.tended && len(e.unsettled()) > 0:
		return models.VerbUpdate
	case slices.ContainsFunc(e.parts, func(part *entry) bool { return part.verb() != models.VerbNone }):
		return models.VerbUpdate
	default:
		return models.VerbNone
	}
}

// location is where a fault in a field of the entry is reported.
func (e *entry) location(field string) string {
	// A resource that is taken along has no place in the order, so its name stands for it.
	return strings.TrimSuffix(cmp.Or(e.at, e.Name)+"."+field, ".")
}

func noun(kind spec.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }
