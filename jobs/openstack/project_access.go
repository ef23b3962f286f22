package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// Access is "made" by having signed in, and "deleted" once the project is found empty. It has
// drifted if the user's password is no longer the one that Slipway chose.
var accessDriver = driver{
	service: infra.Identity,
	find: func(_ context.Context, r *Region, _ Object) ([]infra.Seen, error) {
		return []infra.Seen{access(r)}, nil
	},
	create: func(_ context.Context, r *Region, _ Object) (infra.Seen, error) { return access(r), nil },
	update: restorePassword,
	delete: giveUpAccess,
	read: func(ctx context.Context, b *reading, _ Object) (seen infra.Seen, err error) {
		seen = access(b.Region)
		seen.Differs, err = passwordChanged(ctx, b.Region)
		return seen, err
	},
}

func access(r *Region) infra.Seen { return infra.Seen{ID: r.ProjectID, Phase: infra.Ready} }

// passwordChanged tells a wrong password from the other causes of a refusal, which are not ours to undo.
func passwordChanged(ctx context.Context, r *Region) (bool, error) {
	if r.refused == "" {
		return false, nil
	}
	user, err := users.get(ctx, r.asPortal(), r.user)
	if err != nil {
		return false, forgiveAbsence(err)
	}
	project, err := projects.get(ctx, r.asPortal(), r.ProjectID)
	return err == nil && user.seen().Phase == infra.Ready && project.seen().Phase == infra.Ready, forgiveAbsence(err)
}

func restorePassword(ctx context.Context, r *Region, _ Object) (infra.Seen, error) {
	changed, err := passwordChanged(ctx, r)
	if !changed {
		return access(r), unsent(err)
	}
	defer r.cloud.tenants.Delete(r.ProjectID) // with it goes the refusal, which would stand for a while
	_, err = exchange[entity](ctx, r.asPortal(), infra.Identity, http.MethodPatch, "users/"+r.user, "user", fields{"password": r.refused.Reveal()})
	return access(r), err
}

func giveUpAccess(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if !o.Doomed {
		return gone, nil // another takes its place
	}
	if err := r.mustBeEmpty(ctx, o.Peers); err != nil || r.barred == nil {
		return gone, unsent(err)
	}
	// Some of what a project holds is shown only to its own user. Once it is gone, nobody can look.
	if _, err := projects.get(ctx, r, r.ProjectID); err != nil {
		return gone, unsent(forgiveAbsence(err))
	}
	return gone, &Error{Class: Conflict, Message: "Slipway cannot sign in to the project, and so cannot see whether it holds data. " +
		"Have its user enabled again, or else apply the identity again, repair it and then delete it: " + Classify(r.barred).Message}
}
