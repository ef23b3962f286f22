package provider

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

// expires_at is never read back: the state repeats the configuration. So neither a team's default
// lease nor an extension makes a diff, and the portal takes the same value again as no change.

// defineLease also unlocks what the state has as locked and the configuration no longer speaks of.
func defineLease(definition *client.Definition, config, state form.Values) {
	definition.ExpiresAt = config.Text("expires_at")
	if locked, given := form.Plain(config["locked"]).(bool); given {
		definition.Locked = &locked
	} else if config["locked"].IsKnown() && state != nil && form.Plain(state["locked"]) == true {
		definition.Locked = new(false)
	}
}

func leaseChanged(state, planned form.Values) bool {
	return !planned["expires_at"].Equal(state["expires_at"]) || !planned["locked"].Equal(state["locked"])
}

// refreshLock follows a lock only where the configuration has had a say in it.
func refreshLock(state form.Values, found *client.Resource) {
	if !state["locked"].IsNull() {
		state["locked"] = form.Typed(state["locked"].Type(), found.Lock != nil)
	}
}

func warnOfLease(found *client.Resource, diags *diag.Diagnostics) {
	advice := " To keep it, change its expires_at, or run: slipway action " + found.Name + " extend"
	switch lease := found.Lease; {
	case lease == nil:
	case lease.State == "ending":
		diags.AddWarning("The lease of "+found.Name+" is about to end", "It expires at "+found.ExpiresAt+"."+advice)
	case lease.State == "expired":
		diags.AddWarning(found.Name+" has expired", "It will be deleted after "+lease.DeleteAt.Format(time.RFC3339)+"."+advice)
	}
}
