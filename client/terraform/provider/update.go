package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

var errEdited = errors.New("somebody has changed it since the plan was made. Plan again")

func (m *managed) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, state := form.ValuesOf(req.Config.Raw), form.ValuesOf(req.State.Raw)
	if form.ValuesOf(req.Plan.Raw)["state"].IsKnown() { // see planUpdate
		resp.State.Raw = req.Plan.Raw
		return
	}
	u := update{managed: m, state: state, options: optionsOf(config, "update"), known: recall(ctx, req.Private, &resp.Diagnostics)}
	wanted := m.define(config)
	defineLease(&wanted, config, state)
	m.pending.remove(wanted.Name)
	if err := u.run(ctx, wanted); err != nil {
		m.report("Cannot update "+wanted.Name, err, &resp.Diagnostics)
	}
	if u.accepted != nil {
		resp.State.Raw = m.conclude(ctx, req.Plan.Raw, &u.known, u.accepted, &resp.Diagnostics)
		u.known.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// update is one update on its way.
type update struct {
	*managed
	state   form.Values
	options client.Options
	known   memory
	// accepted is the resource once the portal has taken the new spec.
	accepted *client.Resource
}

func (u *update) run(ctx context.Context, wanted client.Definition) error {
	// What is lost cannot be updated, so a repair comes first. But it may be refused for what the
	// new spec puts right, such as an image that has been retired.
	if err := u.repair(ctx); err != nil && client.CodeOf(err) == "" {
		return err
	}
	request, err := u.onOwn(ctx, u.state, func(found *client.Resource) (*client.Request, error) {
		if !u.form.Same(found.Definition, u.known.Stored) {
			return nil, errEdited
		}
		options := u.options
		options.IfMatch = found.ETag
		return u.team.Put(ctx, wanted, options)
	})
	if err != nil {
		return err
	}
	// Until it is admitted the portal has the old spec, and so must the state.
	if request, err = u.admission(ctx, request); err != nil {
		return err
	} else if request.Held {
		return u.wait(ctx, request, u.options)
	}
	if u.accepted, err = u.find(ctx, u.state); err != nil {
		return err
	}
	u.known.Stored = u.accepted.Definition
	if err := u.wait(ctx, request, u.options); err != nil {
		return err
	}
	return u.repair(ctx)
}

// repair mends only the damage that the plan has told of.
func (u *update) repair(ctx context.Context) error {
	if u.known.Trouble == "" {
		return nil
	}
	options := client.Options{Timeout: u.options.Timeout, AllowReplace: u.options.AllowReplace}
	request, err := u.onOwn(ctx, u.state, func(found *client.Resource) (*client.Request, error) {
		if found.State != "degraded" || u.state.Text("state") != "degraded" {
			return &client.Request{State: client.Succeeded}, nil
		}
		options.IfMatch = found.ETag
		return u.team.Act(ctx, found.Name, client.ActionRepair, options)
	})
	if err != nil {
		return err
	}
	return u.wait(ctx, request, options)
}
