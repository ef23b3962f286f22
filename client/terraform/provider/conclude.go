package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

// lastLook bounds the reads that follow an apply which has failed or been interrupted.
const lastLook = 5 * time.Second

// conclude returns the state that a create or an update leaves, whether or not it has succeeded.
// `accepted` is the resource as it was just after the portal took the change.
func (m *managed) conclude(ctx context.Context, plan tftypes.Value, known *memory, accepted *client.Resource, diags *diag.Diagnostics) tftypes.Value {
	failed := diags.HasError()
	if failed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
		defer cancel()
	}
	found, err := m.team.Resource(ctx, accepted.Name)
	if gone := client.IsGone(err) || err == nil && found.ID != accepted.ID; gone && failed && form.ValuesOf(plan).Text("id") == "" {
		return tftypes.NewValue(plan.Type(), nil) // its create was rolled back
	} else if gone {
		err = errGone
	}
	if err != nil {
		found = accepted
		if !failed {
			diags.AddError("Cannot read "+accepted.Name, err.Error())
		}
	}
	state := m.observe(form.ValuesOf(plan), found)
	if held, has := state["credentials"]; has && !held.IsKnown() {
		// Not an error, which would have a sound resource destroyed.
		if err := m.readCredentials(ctx, state, known, found); err != nil {
			state["credentials"], known.Issue = form.Typed(held.Type(), nil), ""
			diags.AddWarning("Cannot read the credentials of "+found.Name, err.Error()+"\n\nThe next plan tries again.")
		}
	}
	if !failed {
		known.Trouble = ""
		return resolve(plan, state.Object(plan.Type()))
	}
	// A rollback may have brought the old spec back.
	state = m.form.Refresh(state, known.Stored, found.Definition)
	known.Stored, known.Trouble = found.Definition, "Its last apply did not succeed. The update applies it again."
	return state.Object(plan.Type())
}

// resolve fills in what the plan left unknown. The rest must stay as it was planned, and the next
// refresh finds any of it that has changed after all.
func resolve(planned, found tftypes.Value) tftypes.Value {
	if planned.IsFullyKnown() {
		return planned
	}
	if _, isObject := planned.Type().(tftypes.Object); !isObject || !planned.IsKnown() {
		return found
	}
	values, news := form.ValuesOf(planned), form.ValuesOf(found)
	for name, value := range values {
		values[name] = resolve(value, news[name])
	}
	return values.Object(planned.Type())
}
