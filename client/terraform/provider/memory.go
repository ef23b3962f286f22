package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/slipway-portal/slipway/client"
)

const memoryKey = "slipway"

// memory is what Terraform keeps for the provider, beside a resource's attributes.
type memory struct {
	// Stored is the resource as the portal had it when the attributes were written.
	Stored client.Definition `json:"stored"`
	// Issue stands for the credential that is in the state. See issueOf.
	Issue string `json:"issue,omitempty"`
	// Trouble says why the resource needs an apply, if it does.
	Trouble string `json:"trouble,omitempty"`
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func recall(ctx context.Context, private privateState, diags *diag.Diagnostics) (known memory) {
	text, more := private.GetKey(ctx, memoryKey)
	diags.Append(more...)
	if len(text) == 0 {
		return known
	}
	if err := json.Unmarshal(text, &known); err != nil {
		diags.AddError("Cannot read the provider's part of the state", err.Error())
	}
	return known
}

func (known memory) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	text, err := json.Marshal(known)
	if err != nil {
		diags.AddError("Cannot write the provider's part of the state", err.Error())
		return
	}
	diags.Append(private.SetKey(ctx, memoryKey, text)...)
}
