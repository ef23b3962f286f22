package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Limits on an order.
const (
	MaxItems     = 500
	maxTimeout   = 30 * 24 * time.Hour
	maxWithParts = 2 * MaxItems
)

// PortalProject is the Identity that stands for the portal's own project, whatever the team's default. No name can be spelt so.
const PortalProject = "@portal"

var cloudID = regexp.MustCompile(`^[\w-]{1,64}$`)

// Order is what someone asks for. It is accepted whole or not at all.
//
// Faults are located as in a request file: "timeout", "resources[2].name",
// "resources[2].spec.rules[0].ports". The tags are for heldOrder.
type Order struct {
	// Action is apply, delete or one of models.AskedActions; apply unless set.
	Action models.Action `json:"action,omitempty"`
	Items  []Item        `json:"-"`
	// Timeout is that of the slowest kind unless set.
	Timeout time.Duration `json:"-"`
	// AllowReplace lets an update destroy data or an address.
	AllowReplace bool `json:"allow_replace,omitempty"`
	// RollBack undoes what an apply has done, if it fails.
	RollBack bool `json:"roll_back,omitempty"`
	// Keep makes a delete forget the resources, and leave their objects in the cloud.
	Keep bool `json:"keep,omitempty"`
	// Cascade lets a delete take along the resources that use these.
	Cascade bool `json:"cascade,omitempty"`
	// MustExist makes a missing resource a resource_not_found. Otherwise, deleting it does nothing.
	MustExist   bool               `json:"must_exist,omitempty"`
	Idempotency models.Idempotency `json:"-"`
	// Hard is for a reboot, Lines for console_log, and Image for a rebuild.
	Hard  bool   `json:"hard,omitempty"`
	Lines int    `json:"lines,omitempty"`
	Image string `json:"image,omitempty"`
	// ExpiresAt is for an extend, as in an Item. Unless set, the team's usual lease is added.
	ExpiresAt string `json:"expires_at,omitempty"`
	// Faults is what was found wrong while reading the order. It is reported with the rest.
	Faults models.Faults `json:"-"`
}

// Item is one resource of an order. Only an apply needs more than its Name.
type Item struct {
	Name        string            `json:"name"`
	Spec        spec.Spec         `json:"-"`
	Description string            `json:"description,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	// ExpiresAt is as spec.ParseExpiry reads it. If it is empty, or Locked is nil, that stays as it is.
	ExpiresAt string `json:"expires_at,omitempty"`
	Locked    *bool  `json:"locked,omitempty"`
	// Count, if set, makes it stand for that many resources: Name-1, Name-2 and so on.
	Count int `json:"count,omitempty"`
	// Cloud and Region cannot change. For a new resource they are, unless set, those of the
	// resources that it names, or else the default ones.
	Cloud  string `json:"cloud,omitempty"`
	Region string `json:"region,omitempty"`
	// Identity names the identity whose project it is in, and cannot change. For a new resource it
	// is, unless set, that of the resources that it names, or else the team's default. See also PortalProject.
	Identity string `json:"identity,omitempty"`
	// Import is the cloud ID of an existing object to adopt as it is, in place of making one.
	Import string `json:"import,omitempty"`
	// SpecOmitted is set on an import whose Spec tells only its kind. As with none, it gets the spec of what is there.
	SpecOmitted bool `json:"spec_omitted,omitempty"`
	// IfMatch and IfNoneMatch are as the HTTP headers: "*", or a list of models.Resource.ETag.
	IfMatch     string `json:"-"`
	IfNoneMatch string `json:"-"`
	// Under makes it a child of that environment, which it then goes with, as a broker's binding does.
	Under string `json:"under,omitempty"`

	// written locates the item that it was multiplied from, and inPortal is set if its Identity was PortalProject.
	written  string
	inPortal bool
	// parent is set on a child that its parent asks for, and zones are where that should go, the best first.
	parent *models.Resource
	zones  []string
	// part is its key, if its parent is an environment.
	part string
	// A rollback or a retry deletes some resources and applies others.
	remove bool
	// retried is the change that a retry goes on with.
	retried *models.Change
	// replayed is set if a retry makes what has been made, and deleted, since its request was rolled back.
	replayed bool
}

// validate finds the faults that need no database, and makes the order canonical.
func (o *Order) validate() error {
	if o.Action == "" {
		o.Action = models.ActionApply
	}
	switch {
	case len(o.Items) > MaxItems:
		return models.Errorf(models.CodeTooLarge, "The request has %d resources, and the most is %d. Split it.", len(o.Items), MaxItems)
	case o.Action != models.ActionApply && o.Action != models.ActionDelete && !slices.Contains(models.AskedActions, o.Action):
		o.Faults.Add("action", "%q is not one of apply, delete, %s", infra.Clip(string(o.Action)), models.ListActions())
		return o.Faults.Err()
	case len(o.Items) == 0 && o.Action != models.ActionApply && o.Action != models.ActionDelete:
		o.Faults.Add("resources", "must list at least one resource")
	}
	if o.Timeout < 0 || o.Timeout > maxTimeout {
		o.Faults.Add("timeout", "must be between 1s and 30d")
	}
	if o.RollBack && o.Action != models.ActionApply {
		o.Faults.Add("on_failure", "only an apply can be rolled back")
	}
	if o.Keep && o.Action != models.ActionDelete {
		o.Faults.Add("keep", "goes only with a delete")
	}
	o.validateAction()
	seen := make(map[string]int, len(o.Items))
	for i := range o.Items {
		item, at := &o.Items[i], itemLocation(i)
		item.Name = strings.TrimSpace(item.Name)
		if err := spec.CheckName(item.Name); err != nil {
			o.Faults.Add(at+".name", "%v", err)
		} else if first, twice := seen[item.Name]; twice {
			o.Faults.Add(at+".name", "%q is also the name of %s; names are unique in a team, whatever the kind", item.Name, itemLocation(first))
		} else {
			seen[item.Name] = i
		}
		if o.Action == models.ActionApply {
			item.validate(at, &o.Faults)
		}
	}
	return o.multiply()
}

func (item *Item) validate(at string, faults *models.Faults) {
	item.Cloud, item.Region = strings.TrimSpace(item.Cloud), strings.TrimSpace(item.Region)
	item.Import, item.Identity = strings.TrimSpace(item.Import), strings.TrimSpace(item.Identity)
	if item.Identity == PortalProject {
		item.Identity, item.inPortal = "", true
	}
	if err := spec.CheckName(item.Identity); err != nil && item.Identity != "" {
		faults.Add(at+".identity", "%v", err)
	}
	if item.Import != "" && !cloudID.MatchString(item.Import) {
		faults.Add(at+".import", "%q is not the ID of an object in the cloud", infra.Clip(item.Import))
	}
	item.Description = strings.Join(strings.Fields(item.Description), " ")
	if err := spec.CheckText(item.Description, 1000); err != nil {
		faults.Add(at+".description", "%v", err)
	}
	spec.ValidateLabels(item.Labels, func(field, format string, args ...any) { faults.Add(at+"."+field, format, args...) })
	item.validateLease(at, faults)
	if item.Spec == nil {
		faults.Add(at+".kind", "is required")
		return
	}
	item.Spec.Validate(func(field, format string, args ...any) { faults.Add(at+".spec."+field, format, args...) })
}

func itemLocation(i int) string { return fmt.Sprintf("resources[%d]", i) }

// checkPreconditions holds the item's conditions against the resource, which may be nil.
func (item *Item) checkPreconditions(resource *models.Resource) error {
	matches := func(header string) bool {
		// A proxy that compresses makes an ETag weak, so W/ is passed over.
		return resource != nil && (strings.TrimSpace(header) == "*" || strings.Contains(header, resource.ETag()))
	}
	switch {
	case item.IfMatch != "" && resource == nil:
		return models.Errorf(models.CodePreconditionFailed, "%s no longer exists.", item.Name)
	case item.IfMatch != "" && !matches(item.IfMatch):
		return models.Errorf(models.CodePreconditionFailed, "%s has been changed since you read it. Read it again, and then make your change.", item.Name)
	case matches(item.IfNoneMatch):
		return models.Errorf(models.CodePreconditionFailed, "The team already has a resource named %s. Choose another name.", item.Name)
	}
	return nil
}
