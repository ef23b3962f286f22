package provider

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// firstResource locates, in a fault, the resource that a dry run is about.
const firstResource = "resources[0]."

// outlook is what a dry run has said about one resource.
type outlook struct {
	// sure is set if the portal would accept the change, and idle if it would find nothing to change.
	sure, idle bool
	// objects has the keys of those that it would make or delete.
	objects []string
}

// preview asks the portal what applying the resource would do, and tells the user what they must know of that.
func (m *managed) preview(ctx context.Context, wanted client.Definition, allowed bool, diags *diag.Diagnostics) outlook {
	order, vague := client.Order{Resources: []client.Definition{wanted}}, false
	var theirs []string
	for _, earlier := range m.pending.before(wanted) {
		if vague, theirs = vague || earlier.vague, append(theirs, earlier.losses...); !earlier.vague {
			order.Resources = append(order.Resources, earlier.Definition)
		}
	}
	plan, losses, err := m.dryRun(ctx, order)
	m.pending.add(intent{Definition: wanted, vague: err != nil, losses: losses})
	if err != nil {
		m.reportRefusal(wanted, err, vague, diags)
		return outlook{}
	}
	own := slices.DeleteFunc(slices.Clone(losses), func(loss string) bool { return slices.Contains(theirs, loss) })
	if len(own) > 0 && allowed {
		diags.AddWarning("The update of "+wanted.Name+" destroys data", sentences(own))
	} else if len(own) > 0 {
		diags.AddError("The update of "+wanted.Name+" would destroy data", sentences(own)+"\n\nTo go ahead, set allow_replace = true.")
	}
	for _, along := range plan.Resources[len(order.Resources):] {
		m.pending.takeAlong(along)
	}
	planned := plan.Resources[0]
	if planned.Children != "" && planned.Verb != "create" {
		diags.AddWarning("What becomes of the parts of "+wanted.Name, planned.Children)
	}
	return outlook{sure: true, idle: planned.Verb == "none", objects: madeOrDeleted(planned)}
}

// previewRepair returns the keys of the objects that a repair would make or delete. It only ever
// warns, as an error would also stand in the way of destroying the resource.
func (m *managed) previewRepair(ctx context.Context, name string, allowed bool, diags *diag.Diagnostics) []string {
	plan, losses, err := m.dryRun(ctx, client.Order{Action: client.ActionRepair, Resources: []client.Definition{{Name: name}}})
	switch {
	case err != nil:
		diags.AddWarning(name+" cannot be repaired as it is", err.Error())
		return nil
	case len(losses) > 0 && allowed:
		diags.AddWarning("The repair of "+name+" destroys data", sentences(losses))
	case len(losses) > 0:
		diags.AddWarning("The repair of "+name+" will be refused", sentences(losses)+"\n\nTo go ahead, set allow_replace = true.")
	}
	for _, along := range plan.Resources[1:] {
		m.pending.takeAlong(along)
	}
	return madeOrDeleted(plan.Resources[0])
}

// dryRun asks without allow_replace first, because only the refusal names what would be lost.
func (m *managed) dryRun(ctx context.Context, order client.Order) (plan *client.Plan, losses []string, err error) {
	plan, err = m.team.Plan(ctx, order)
	if problem, ok := errors.AsType[*client.Problem](err); ok && problem.Code == client.CodeDestructiveChange {
		for _, fault := range problem.Faults {
			losses = append(losses, fault.Message)
		}
		order.AllowReplace = true
		plan, err = m.team.Plan(ctx, order)
	}
	if err == nil && len(plan.Resources) < len(order.Resources) {
		err = errors.New("the portal's plan leaves out a resource")
	}
	return plan, losses, err
}

// reportRefusal fails the plan, unless other parts of it may remove the cause: they may free what
// counts against a limit, or make what a link names. `vague` is whether some are known to be missing.
func (m *managed) reportRefusal(wanted client.Definition, err error, vague bool, diags *diag.Diagnostics) {
	problem, refused := errors.AsType[*client.Problem](err)
	if !refused {
		problem = new(client.Problem)
	}
	aboutOthers := slices.ContainsFunc(problem.Faults, func(fault client.Fault) bool {
		return !strings.HasPrefix(fault.Location, firstResource) ||
			slices.ContainsFunc(linksOf(wanted), func(link spec.Link) bool { return fault.Location == firstResource+link.Field })
	})
	switch invalid := problem.Code == client.CodeInvalid; {
	case invalid && vague:
	case invalid && aboutOthers || problem.Code == client.CodeLimitExceeded:
		diags.AddWarning("As things are now, "+wanted.Name+" would be refused", strings.ReplaceAll(strings.ReplaceAll(err.Error(), firstResource+"spec.", ""), firstResource, ""))
	default:
		m.report("Cannot plan "+wanted.Name, err, diags)
	}
}

func madeOrDeleted(planned client.PlannedResource) (keys []string) {
	for _, object := range planned.Objects {
		if object.Verb != "update" {
			keys = append(keys, object.Key)
		}
	}
	return keys
}

func sentences(clauses []string) string { return strings.Join(clauses, ".\n") + "." }
