package models

import (
	"context"
	"maps"
	"slices"
)

// Role is what someone may do in a team.
type Role string

// The roles. Each may do all that the one before it may.
const (
	// Viewer reads everything but secrets.
	Viewer Role = "viewer"
	// Member makes, changes and deletes resources.
	Member Role = "member"
	// Owner manages members and tokens.
	Owner Role = "owner"
)

// Roles lists the roles, weakest first.
var Roles = []Role{Viewer, Member, Owner}

func (r Role) below(other Role) bool { return slices.Index(Roles, r) < slices.Index(Roles, other) }

// Actor is who is asking: a person, a team's token, or Slipway itself.
type Actor struct {
	// ID is that of the user or the token.
	ID string
	// Name is what requests and events record.
	Name string
	// Admin makes the actor an owner of every team.
	Admin bool
	// Roles is keyed by team ID.
	Roles map[string]Role
}

// System is Slipway acting by itself.
var System = Actor{ID: "system", Name: "system", Admin: true}

// Can reports whether the actor has at least this role in the team.
func (a Actor) Can(teamID string, role Role) bool {
	held, member := a.Roles[teamID]
	return a.Admin || member && !held.below(role)
}

// TeamIDs lists the teams that the actor has a role of their own in.
func (a Actor) TeamIDs() []string { return slices.Sorted(maps.Keys(a.Roles)) }

// MustBeAdmin refuses everyone but admins.
func (a Actor) MustBeAdmin() error {
	if !a.Admin {
		return Errorf(CodeForbidden, "Only an admin of the portal may do this.")
	}
	return nil
}

// must refuses an outsider with `hidden`, and a member with too weak a role as forbidden.
func (a Actor) must(teamID string, role Role, hidden error) error {
	switch {
	case a.Can(teamID, role):
		return nil
	case a.Can(teamID, Viewer):
		return Errorf(CodeForbidden, "This needs the role %s, and yours is %s. An owner of the team can change that.", role, a.Roles[teamID])
	default:
		return hidden
	}
}

type actorKey struct{}

// WithActor returns a context that carries who is asking.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActorFrom returns who is asking, if anyone has signed in. The zero Actor may do nothing.
func ActorFrom(ctx context.Context) (Actor, bool) {
	actor, ok := ctx.Value(actorKey{}).(Actor)
	return actor, ok
}
