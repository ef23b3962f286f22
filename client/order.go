package client

import (
	"context"
	"net/http"
	"time"
)

// The actions of an [Order]. A [Request] may also have one of the portal's own, such as "rollback".
const (
	ActionApply  = "apply"
	ActionDelete = "delete"
	ActionRepair = "repair"
	ActionRotate = "rotate"
)

// The actions on a server. From ActionReboot on, each takes one server, and may have a [Request.Result].
const (
	ActionStart      = "start"
	ActionStop       = "stop"
	ActionShelve     = "shelve"
	ActionUnshelve   = "unshelve"
	ActionRebuild    = "rebuild"
	ActionReboot     = "reboot"
	ActionRescue     = "rescue"
	ActionUnrescue   = "unrescue"
	ActionConsoleLog = "console_log"
	ActionConsole    = "console"
	ActionRefresh    = "refresh"
)

// Order is a change to any number of resources, which is accepted whole or not at all.
type Order struct {
	// Action is what Files say or else apply, unless set. Any other than apply needs only names.
	Action string
	// An order has Resources or Files, and not both.
	Resources []Definition
	Files     []File
	Options
}

// File is a request file as it was saved: JSON or YAML, in any encoding that the portal reads.
type File struct {
	// Name is what faults call it.
	Name    string
	Content []byte
}

// Options say how a change is carried out. One that is set wins over what a file says, but Hard,
// Lines, Image and ExpiresAt cannot go with files.
type Options struct {
	// Timeout is the request's, and that of the slowest kind unless set.
	Timeout time.Duration
	// AllowReplace lets an update, a repair or a rebuild destroy data or an address.
	AllowReplace bool
	// OnFailure is "keep", or "rollback" to undo what an apply did before it failed.
	OnFailure string
	// Cascade lets a delete take along the resources that use these.
	Cascade bool
	// Keep has a delete forget the resources, and leave their objects in the cloud.
	Keep bool
	// Hard has a reboot cut the power.
	Hard bool
	// Lines is how many of the console log's last lines are read.
	Lines int
	// Image is what a rebuild boots, if not the server's own.
	Image string
	// ExpiresAt is the new end for an extend, written as in a [Definition].
	ExpiresAt string
	// IfMatch is a [Resource.ETag]: the change is refused if the resource has been edited since.
	IfMatch string
	// IfNoneMatch is "*" to have the change refused if the name is taken.
	IfNoneMatch string
	// IdempotencyKey is random unless set. For a day, the same call with the same key does nothing
	// twice, even from another process.
	IdempotencyKey string
}

// Submit has the portal store an order. It does not wait for the work.
func (t Team) Submit(ctx context.Context, order Order) (*Request, error) {
	call, err := t.orderCall(order)
	if err != nil {
		return nil, err
	}
	request, err := t.client.change(ctx, call, order.IdempotencyKey)
	return request, order.attribute(err)
}

// Put creates or updates one resource.
func (t Team) Put(ctx context.Context, resource Definition, options Options) (*Request, error) {
	call, err := jsonCall(http.MethodPut, options, struct {
		Definition
		settings
	}{resource, options.settings("")}, "teams", t.name, "resources", resource.Name)
	if err != nil {
		return nil, err
	}
	return t.client.change(ctx, call, options.IdempotencyKey)
}

// Delete deletes one resource. If there is none, the request has succeeded already.
func (t Team) Delete(ctx context.Context, name string, options Options) (*Request, error) {
	return t.Submit(ctx, Order{Action: ActionDelete, Resources: []Definition{{Name: name}}, Options: options})
}

// Act runs an action, such as [ActionRepair], on one resource.
func (t Team) Act(ctx context.Context, name, action string, options Options) (*Request, error) {
	call, err := jsonCall(http.MethodPost, options, actionSettings{options.settings(action), options.ExpiresAt}, "teams", t.name, "resources", name, "actions")
	if err != nil {
		return nil, err
	}
	return t.client.change(ctx, call, options.IdempotencyKey)
}
