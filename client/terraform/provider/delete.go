package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

func (m *managed) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := form.ValuesOf(req.State.Raw)
	options := optionsOf(state, "delete")
	request, err := m.onOwn(ctx, state, func(found *client.Resource) (*client.Request, error) {
		options.IfMatch = found.ETag
		return m.team.Delete(ctx, found.Name, options)
	})
	if problem, ok := errors.AsType[*client.Problem](err); ok && problem.Code == client.CodeInUse {
		err = inUse(problem)
	} else if err == nil {
		err = m.wait(ctx, request, options)
	}
	if err != nil && !errors.Is(err, errGone) {
		m.report("Cannot delete "+state.Text("name"), err, &resp.Diagnostics)
	}
}

// inUse has advice of its own: the portal's is to cascade, which the provider never does.
func inUse(problem *client.Problem) error {
	var users []string
	for _, fault := range problem.Faults {
		users = append(users, fault.Location)
	}
	return fmt.Errorf("it is in use by %s.\n\nTerraform destroys before it updates. If this plan also takes it out of use, "+
		"apply that part first. A resource that has been applied with create_before_destroy needs no such step", strings.Join(users, ", "))
}
