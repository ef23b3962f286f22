package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
)

var (
	errGone = errors.New("it no longer exists")
	// errNamesake is also errGone.
	errNamesake = fmt.Errorf("%w, and another resource has its name now", errGone)
)

// find reads the very resource that the state is about or, for an import, the one of that name.
func (m *managed) find(ctx context.Context, state form.Values) (*client.Resource, error) {
	name, id, team := state.Text("name"), state.Text("id"), state.Text("team")
	// An admin's token sees every team, and another one would rightly say that it has no such resource.
	if team != "" && team != m.team.Name() {
		return nil, fmt.Errorf("it belongs to the team %s, and the provider is set to %s", team, m.team.Name())
	}
	if err := m.journal.Settle(name, id); err != nil {
		return nil, err
	}
	switch found, err := m.team.Resource(ctx, name); {
	case client.IsGone(err):
		return nil, errGone
	case err != nil:
		return nil, err
	case id != "" && found.ID != id:
		return nil, errNamesake
	case found.Kind != m.kind:
		return nil, fmt.Errorf("it is %s: import it as slipway_%s", found.Kind.WithArticle(), found.Kind)
	case found.Parent != "":
		return nil, fmt.Errorf("it belongs to %s, which alone changes it: import that instead", found.Parent)
	default:
		return found, nil
	}
}

// maxRaces is how often a change is tried while the resource keeps being revised under it.
const maxRaces = 3

// onOwn makes a change that is conditional on the resource's ETag. That is read afresh, because the
// portal also revises a resource when it repairs it, or rebuilds it along with another.
func (m *managed) onOwn(ctx context.Context, state form.Values, change func(*client.Resource) (*client.Request, error)) (*client.Request, error) {
	for races := 1; ; races++ {
		found, err := m.find(ctx, state)
		if err != nil {
			return nil, err
		}
		if request, err := change(found); client.CodeOf(err) != client.CodePreconditionFailed || races == maxRaces {
			return request, err
		}
	}
}
