package provider

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/slipway-portal/slipway/client"
)

// report turns an error into diagnostics, with each fault in a field at its attribute.
func (m *managed) report(summary string, err error, diags *diag.Diagnostics) {
	problem, refused := errors.AsType[*client.Problem](err)
	if !refused || problem.Code != client.CodeInvalid || len(problem.Faults) == 0 {
		diags.AddError(summary, err.Error())
		return
	}
	for _, fault := range problem.Faults {
		fault.Location = strings.TrimPrefix(strings.TrimPrefix(fault.Location, firstResource), "spec.")
		if at := m.form.Path(fault.Location); len(at.Steps()) > 0 {
			diags.AddAttributeError(at, summary, fault.String())
		} else {
			diags.AddError(summary, fault.String())
		}
	}
}
