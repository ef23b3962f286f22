package provider

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/models/spec"
)

func (m *managed) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if err := spec.CheckName(req.ID); err != nil {
		resp.Diagnostics.AddError("Import takes the name of a resource", "The name "+err.Error()+".")
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), req.ID)...)
}

func (m *managed) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, known := form.ValuesOf(req.State.Raw), recall(ctx, req.Private, &resp.Diagnostics)
	name := state.Text("name")
	found, err := m.find(ctx, state)
	if errors.Is(err, errNamesake) {
		resp.Diagnostics.AddWarning(name+" is somebody else's now", "It was deleted, and its name has been taken since. The new one is left alone.")
	}
	if errors.Is(err, errGone) {
		resp.State.RemoveResource(ctx)
		return
	}
	if err == nil {
		state, err = m.refresh(ctx, state, &known, found)
	}
	if err == nil {
		err = m.readCredentials(ctx, state, &known, found)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read "+name, err.Error())
		return
	}
	refreshLock(state, found)
	warnOfLease(found, &resp.Diagnostics)
	resp.State.Raw = state.Object(req.State.Raw.Type())
	known.save(ctx, resp.Private, &resp.Diagnostics)
}

// refresh returns the state of the resource as it was found, apart from its credentials.
func (m *managed) refresh(ctx context.Context, state form.Values, known *memory, found *client.Resource) (fresh form.Values, err error) {
	if state.Text("id") == "" {
		fresh = m.form.Import(state, found.Definition)
	} else {
		fresh = m.form.Refresh(state, known.Stored, found.Definition)
	}
	known.Stored = found.Definition
	known.Trouble, err = m.troubleOf(ctx, found)
	return m.observe(fresh, found), err
}

// observe returns the values with what the portal alone decides.
func (m *managed) observe(values form.Values, found *client.Resource) form.Values {
	seen := map[string]string{
		"id": found.ID, "team": found.Team, "state": found.State, "upgrade": found.Upgrade,
		"cloud": found.Cloud, "region": found.Region, "identity": found.Identity,
	}
	if values.Text("region") != "" && (found.Region == "" || placedByRegion(found.Definition)) {
		delete(seen, "region")
	}
	values = maps.Clone(values)
	for name, text := range seen {
		if value, has := values[name]; has && text == "" {
			values[name] = form.Typed(value.Type(), nil)
		} else if has {
			values[name] = form.Typed(value.Type(), text)
		}
	}
	values["outputs"] = form.Typed(values["outputs"].Type(), found.Outputs)
	return values
}

// placedByRegion reports whether a consumer picks the region, which is then no reason to replace the resource.
func placedByRegion(definition client.Definition) bool {
	s, err := definition.TypedSpec()
	deferral := spec.DeferralOf(s)
	return err == nil && deferral != nil && deferral.ByRegion
}

// troubleOf says why a resource needs an apply even though its spec is right, or is "".
func (m *managed) troubleOf(ctx context.Context, found *client.Resource) (string, error) {
	switch found.State {
	case "ready", "deferred":
		return "", nil
	case "degraded":
		return strings.TrimSpace(strings.Join(found.Drift, " ") + " The update repairs it. What has been lost is made again, empty."), nil
	case "failed":
		if found.Error == nil {
			return "The update applies it again.", nil
		}
		return found.Error.Message + " The update applies it again.", nil
	case "deleting":
		return "The update takes the delete back. What has already gone is made again, empty.", nil
	}
	// Healing, scaling and rotating are the portal's own business.
	request, err := m.portal.Request(ctx, found.LastRequest)
	if err != nil || request.Action != client.ActionApply {
		return "", err
	}
	if request.Held {
		return "The update waits for request " + request.ID + ", which has yet to be admitted.", nil
	}
	return "The update waits for request " + request.ID + ", which is still at work on it.", nil
}
