package provider

import (
	"context"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/models/spec"
)

// issueOf changes whenever the resource's credential may have: each is an object, or part of one.
func issueOf(found *client.Resource) string {
	return spec.Hash([]any{found.Generation, found.Objects})
}

// readCredentials asks only if there may be news, because each read is an event in the team's log.
func (m *managed) readCredentials(ctx context.Context, state form.Values, known *memory, found *client.Resource) error {
	held, has := state["credentials"]
	if !has || held.IsKnown() && known.Issue == issueOf(found) {
		return nil
	}
	credentials, err := m.team.Credentials(ctx, found.Name)
	switch {
	case client.CodeOf(err) == client.CodeConflict: // it has none that works
		state["credentials"] = form.Typed(held.Type(), nil)
	case err != nil:
		return err
	default:
		fields := map[string]any{}
		for key, value := range credentials.Fields {
			fields[key] = value
		}
		state["credentials"] = form.Typed(held.Type(), fields)
	}
	known.Issue = issueOf(found)
	return nil
}
