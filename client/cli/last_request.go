package cli

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// lookBack bounds the search through a team's requests to one page.
const lookBack = 100

// restarts are the actions that work on a server and, as they change no spec, are not its LastRequest.
var restarts = []string{client.ActionReboot, client.ActionRescue, client.ActionUnrescue}

// lastRequest is the one that is held for a resource, or else last worked on it. Reading its log or its console is no work.
func (s *session) lastRequest(ctx context.Context, resource *client.Resource) (*client.Request, error) {
	if resource.HeldRequest != "" {
		return s.Request(ctx, resource.HeldRequest)
	}
	last, err := s.Request(ctx, resource.LastRequest)
	if err != nil || resource.Kind != spec.KindServer {
		return last, err
	}
	seen := 0
	for request, err := range s.Team(resource.Team).Requests(ctx, client.RequestFilter{}) {
		if err != nil {
			return nil, err
		}
		if slices.Contains(restarts, request.Action) && len(request.Changes) == 1 && request.Changes[0].Name == resource.Name {
			return request, nil
		}
		if seen++; request.ID == last.ID || seen == lookBack {
			break
		}
	}
	return last, nil
}
