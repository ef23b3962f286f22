package models

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// ResourceState is where a resource stands.
type ResourceState string

// The states of a resource.
const (
	ResourcePending ResourceState = "pending"
	// ResourceDeferred has nothing in the cloud, until a server names it.
	ResourceDeferred     ResourceState = "deferred"
	ResourceProvisioning ResourceState = "provisioning"
	ResourceReady        ResourceState = "ready"
	ResourceUpdating     ResourceState = "updating"
	// ResourceDegraded has lost something in the cloud, and waits for a repair.
	ResourceDegraded ResourceState = "degraded"
	ResourceFailed   ResourceState = "failed"
	ResourceDeleting ResourceState = "deleting"
	// ResourceDeleted is seen only in events.
	ResourceDeleted ResourceState = "deleted"
)

// ResourceStates lists the states that a resource can be read in.
var ResourceStates = []ResourceState{
	ResourcePending, ResourceDeferred, ResourceProvisioning, ResourceReady, ResourceUpdating, ResourceDegraded, ResourceFailed, ResourceDeleting,
}

// Busy reports whether a request is at work on the resource.
func (s ResourceState) Busy() bool {
	return !s.Built() && s != ResourceFailed && s != ResourceDeleted
}

// Built reports whether all that was asked of the resource has been done.
func (s ResourceState) Built() bool {
	return s == ResourceReady || s == ResourceDegraded || s == ResourceDeferred
}

// Resource is what a person asks for: desired state, changed only by requests.
type Resource struct {
	ID     string
	TeamID string
	Name   string
	Kind   spec.Kind
	Cloud  string
	// Region is empty if it was asked for before the cloud had told its regions: it is the default one.
	Region string
	// Identity names the identity whose project it is in, or is empty for the portal's own.
	Identity string
	// Parent names the resource that has made it and alone changes it, if any.
	Parent, ParentID string
	// Part is its key in its parent's blueprint, if it is one of that environment's parts.
	Part string
	// Formulas make an environment's outputs of those of its parts.
	Formulas map[string]Formula `gorm:"serializer:json"`
	// Import is the cloud ID of what it was adopted from, if Slipway did not make it.
	Import      string
	Owner       string
	Description string
	Labels      map[string]string `gorm:"serializer:json"`
	Spec        spec.Spec         `gorm:"serializer:spec"`
	// Uses is what it counts for against its team's limits. That comes down to WillUse only once it
	// is built, as until then the cloud may still have the old.
	Uses    spec.Usage `gorm:"serializer:json"`
	WillUse spec.Usage `gorm:"serializer:json"`
	// Generation counts changes of what is wanted in the cloud; Revision counts all edits.
	Generation int
	Revision   int
	// Doomed is set while what is wanted is its deletion, even if that has failed.
	Doomed bool

	State   ResourceState
	Waiting Wait     `gorm:"embedded;embeddedPrefix:wait_"`
	Failure *Failure `gorm:"serializer:json"`
	// Placement is set once a resource that waited for its first consumer has been made.
	Placement *Placement `gorm:"serializer:json"`
	// Login is the user to sign in as to what is on its disk. It is handed down from its origin, which may then go.
	Login string
	// Salt is random, and never shown. It goes into any digest of the spec that is.
	Salt string
	// Scale is how many children it is to have, where its spec leaves that open.
	Scale         int
	Outputs       map[string]string `gorm:"serializer:json"`
	Search        string
	LastRequestID string
	CreatedAt     time.Time
	ChangedAt     time.Time
	// ReadyAt is when it was first ready.
	ReadyAt *time.Time
	// DueAt is when its kind is next asked whether it needs upkeep.
	DueAt *time.Time
	Lease Lease `gorm:"embedded;embeddedPrefix:lease_"`
	// Metered is what it has in the cloud, as its open stretch records.
	Metered spec.Usage `gorm:"serializer:json"`
	// RemovedAt makes the row a tombstone, which frees the name.
	RemovedAt *time.Time

	// Estimate is set only by EstimateResources.
	Estimate *Estimate `gorm:"-"`
}

// Placement is where a deferred resource went, and who decided that. It never changes.
type Placement struct {
	// Consumer is empty if it was made before its spec said to wait.
	Consumer string    `json:"consumer,omitempty"`
	Zone     string    `json:"zone,omitempty"`
	Region   string    `json:"region"`
	At       time.Time `json:"at"`
}

// Link records that one resource's spec names another, as one of its Names or as its origin.
type Link struct {
	ResourceID string `gorm:"primaryKey"`
	TargetID   string `gorm:"primaryKey"`
}

// Names lists the resources that it links to, its identity and its parent too.
func (r *Resource) Names() (names []string) {
	for _, link := range r.Spec.Links() {
		names = append(names, link.Name)
	}
	for _, name := range []string{r.Identity, r.Parent} {
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// ETag identifies this edit of this resource, quotes included. Progress does not change it.
func (r *Resource) ETag() string { return fmt.Sprintf(`"%s.%d"`, r.ID, r.Revision) }

// Importing reports whether its adoption has yet to succeed. Until it has, nothing of it is ours to
// change or delete.
func (r *Resource) Importing() bool { return r.Import != "" && r.ReadyAt == nil }

// AddResources stores new resources.
func (tx *Tx) AddResources(resources []*Resource) error {
	for _, resource := range resources {
		resource.Salt = rand.Text()
		resource.index()
	}
	return insert(tx, resources)
}

// SaveResource stores a changed resource.
func (tx *Tx) SaveResource(resource *Resource) error {
	if resource.RemovedAt != nil {
		if err := tx.releaseExpired(resource); err != nil {
			return err
		}
		if err := errors.Join(tx.ReplaceLinks([]string{resource.ID}, nil), tx.unsetDefault(resource), tx.ReleaseClaims(resource), tx.dropSamples(resource)); err != nil {
			return err
		}
	}
	resource.index()
	// SQLite writes an index anew whenever one of its columns is set, changed or not.
	fixed := []string{"id", "team_id", "name", "kind"}
	if resource.RemovedAt == nil {
		fixed = append(fixed, "removed_at")
	}
	return tx.db.Select("*").Omit(fixed...).Updates(resource).Error
}

// SetResourceState moves a resource to a state and tells of it. The caller saves the resource.
func (tx *Tx) SetResourceState(resource *Resource, state ResourceState, failure *Failure) {
	if resource.State == state {
		return
	}
	resource.State, resource.Failure, resource.ChangedAt = state, failure, tx.Now
	if !state.Busy() {
		resource.Waiting = Wait{}
	}
	message := fmt.Sprintf("%s is %s", resource.Name, state)
	switch {
	case failure != nil:
		message = fmt.Sprintf("%s failed: %s", resource.Name, failure.Message)
	case state == ResourceReady && resource.ReadyAt == nil:
		resource.ReadyAt = &tx.Now
	case state == ResourceDeleted:
		resource.RemovedAt = &tx.Now
	}
	tx.Emit(Event{
		Type: "resource." + string(state), TeamID: resource.TeamID, RequestID: resource.LastRequestID,
		Resource: resource.Name, State: string(state), Message: message,
	})
}

// ReplaceLinks drops the links from these resources, and stores the given ones.
func (tx *Tx) ReplaceLinks(resourceIDs []string, links []Link) error {
	if err := eachChunk(resourceIDs, func(ids []string) error {
		return tx.db.Where("resource_id IN ?", ids).Delete(&Link{}).Error
	}); err != nil {
		return err
	}
	return insert(tx, links)
}
