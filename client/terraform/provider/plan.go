package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

// readOnly are the attributes that no configuration sets. Not every kind has them all.
var readOnly = []string{"id", "team", "state", "outputs", "credentials", "upgrade"}

func (m *managed) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || m.session == nil {
		return
	}
	config, state := form.ValuesOf(req.Config.Raw), form.ValuesOf(req.State.Raw)
	if req.State.Raw.IsNull() {
		resp.Plan.Raw = m.planCreate(ctx, config, &resp.Diagnostics).Object(req.Plan.Raw.Type())
		return
	}
	// A refresh does this too, but may have been turned off.
	if err := m.journal.Settle(state.Text("name"), state.Text("id")); err != nil {
		resp.Diagnostics.AddError("Cannot plan "+state.Text("name"), err.Error())
	}
	planned := carryOver(m.form.Plan(config, state), state)
	// For a replacement, Terraform goes on to ask for the plan of a create.
	if resp.RequiresReplace = m.moves(planned, state); len(resp.RequiresReplace) == 0 {
		planned = m.planUpdate(ctx, config, state, planned, recall(ctx, req.Private, &resp.Diagnostics), &resp.Diagnostics)
	}
	resp.Plan.Raw = planned.Object(req.Plan.Raw.Type())
}

func (m *managed) planCreate(ctx context.Context, config form.Values, diags *diag.Diagnostics) form.Values {
	planned := maps.Clone(config)
	for _, name := range slices.Concat(readOnly, places) {
		if value, has := planned[name]; has && value.IsNull() {
			planned[name] = form.Unknown(value.Type())
		}
	}
	planned["team"] = tftypes.NewValue(tftypes.String, m.team.Name())

	wanted := m.define(config)
	if len(m.form.Unknowns(config)) > 0 || slices.ContainsFunc(append([]string{"name"}, places...), func(name string) bool { return !config[name].IsKnown() }) {
		m.pending.add(intent{Definition: wanted, vague: true})
		return planned
	}
	switch _, err := m.team.Resource(ctx, wanted.Name); {
	case client.IsGone(err):
		m.preview(ctx, wanted, false, diags)
	case err != nil:
		diags.AddError("Cannot plan "+wanted.Name, err.Error())
	default: // this plan may destroy the namesake first, or it may be ours to adopt
		m.pending.add(intent{Definition: wanted, vague: true})
	}
	return planned
}

// carryOver gives a plan what the state has and the configuration does not decide.
func carryOver(planned, state form.Values) form.Values {
	for _, name := range slices.Concat(readOnly, places) {
		if value, has := planned[name]; has && value.IsNull() {
			planned[name] = state[name]
		}
	}
	return planned
}

// moves lists the changes that only a new resource can have.
func (m *managed) moves(planned, state form.Values) (paths path.Paths) {
	for _, name := range slices.Concat([]string{"name"}, places, traitsOf[m.kind].fixed) {
		// A region that is not yet told may be the one that is asked for. If it is not, the portal refuses.
		if name == "region" && (state[name].IsNull() || placedByRegion(m.form.Define(planned))) {
			continue
		}
		if !planned[name].Equal(state[name]) {
			paths.Append(path.Root(name))
		}
	}
	return paths
}

// planUpdate leaves "state" known if there is nothing to send, as when only a timeout has changed.
func (m *managed) planUpdate(ctx context.Context, config, state, planned form.Values, known memory, diags *diag.Diagnostics) form.Values {
	name, allowed := state.Text("name"), optionsOf(config, "update").AllowReplace
	// One that is rebuilt along with another gets an update too, which hands its new outputs on.
	remade := m.pending.remadeOf(name)
	changed, atRest := m.form.Changed(state, planned), known.Trouble == "" && !(impact{objects: remade}).reachesAny(m.kind)
	if len(changed) == 0 && !leaseChanged(state, planned) && atRest && planned["region"].Equal(state["region"]) {
		return planned
	}
	if known.Trouble != "" {
		diags.AddWarning(name+" is "+state.Text("state"), known.Trouble)
	}
	// What is not known yet is taken to stay as it is, so that the rest can be looked at.
	assumed, unknowns := maps.Clone(config), m.form.Unknowns(config)
	for _, field := range unknowns {
		assumed[field] = state[field]
	}
	outlook := m.preview(ctx, m.define(assumed), allowed, diags)
	if outlook.idle && len(unknowns) == 0 && atRest && !leaseChanged(state, planned) {
		if kept := carryOver(m.form.PlanKeeping(config, state), state); len(m.form.Changed(state, kept)) == 0 {
			return kept
		}
	}
	if len(unknowns) > 0 {
		m.pending.add(intent{Definition: m.define(assumed), vague: true})
	}
	touched := impact{
		boundless: !outlook.sure || len(unknowns) > 0, objects: slices.Concat(outlook.objects, remade),
		fields: slices.DeleteFunc(changed, func(name string) bool { return !form.InSpec(name) }),
	}
	if touched.boundless && allowed {
		diags.AddAttributeWarning(path.Root("allow_replace"), "The update of "+name+" may destroy data",
			"What it would replace cannot be told before the apply, and allow_replace lets it go ahead.")
	}
	if state.Text("state") == "degraded" {
		repair := m.previewRepair(ctx, name, allowed, diags)
		touched.boundless, touched.objects = touched.boundless || len(repair) == 0, append(touched.objects, repair...)
	} else if known.Trouble != "" {
		touched.boundless = true
	}
	m.unsettle(planned, touched)
	return planned
}
