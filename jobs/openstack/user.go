package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

var userDriver = driver{
	service: infra.Identity,
	unique:  true,
	find:    users.find,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		// A cloud's rules for people's passwords would lock Slipway out.
		return users.create(ctx, r, o, fields{"password": o.Secret.Reveal(), "options": fields{
			"ignore_password_expiry": true, "ignore_change_password_upon_first_use": true,
			"ignore_lockout_failure_attempts": true, "ignore_user_inactivity": true,
		}})
	},
	delete: deleteUser,
	read:   users.read,
	marked: users.marked,
}

// deleteUser takes the user's key pairs along. They are in no project, and nobody else can use them.
func deleteUser(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	owner := r.over("", r.Name)
	owner.user = o.ID
	if err := owner.everywhere(ctx, infra.Compute, func(there *Region) error {
		names, err := listKeypairs(ctx, there)
		for _, name := range names {
			if err == nil {
				err = forgiveAbsence(there.call(ctx, infra.Compute, http.MethodDelete, "os-keypairs/"+url.PathEscape(name)+there.ofUser(), nil, nil))
			}
		}
		return err
	}); err != nil {
		return infra.Seen{}, listFailed(unsent(err))
	}
	return users.delete(ctx, r, o.ID)
}

// A grant has no marker: it is a link between two things of ours, and its ID is its path.
var grantDriver = driver{
	service: infra.Identity,
	find:    findGrant,
	create:  createGrant,
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return gone, r.call(ctx, infra.Identity, http.MethodDelete, o.ID, nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		found, err := findGrant(ctx, b.Region, o)
		return append(found, gone)[0], err
	},
}

func grantsPath(o Object) string {
	p := paramsOf[infra.Grant](o)
	return "projects/" + o.Peers[p.Project].ID + "/users/" + o.Peers[p.User].ID + "/roles"
}

func grantsAmong(roles []entity, o Object) (found []infra.Seen) {
	for _, role := range roles {
		if role.Name == paramsOf[infra.Grant](o).Role {
			found = append(found, infra.Seen{ID: grantsPath(o) + "/" + role.ID, Phase: infra.Ready})
		}
	}
	return found
}

func findGrant(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	roles, err := list[entity](ctx, r, infra.Identity, grantsPath(o), "roles", nil)
	return grantsAmong(roles, o), forgiveAbsence(err)
}

func createGrant(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	name := paramsOf[infra.Grant](o).Role
	roles, err := list[entity](ctx, r, infra.Identity, "roles", "roles", url.Values{"name": {name}})
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	grants := grantsAmong(roles, o)
	if len(grants) == 0 {
		return infra.Seen{}, refusal("the cloud has no role %q", name)
	}
	return grants[0], r.call(ctx, infra.Identity, http.MethodPut, grants[0].ID, nil, nil)
}
