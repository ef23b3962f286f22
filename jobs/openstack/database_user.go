package openstack

import (
	"context"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Trove answers a create or a delete of a user before the instance's agent has heard of it, and a user
// has no status. So what was asked stands in for one, until a read shows that it has been done.
const (
	userAsked   = "asked"
	userRevoked = "revoked"
)

// A user has nothing but a name, too short for a marker. It is made of a digest of that, and is its ID.
var databaseUserDriver = driver{
	service: infra.Databases,
	watcher: infra.Databases,
	unique:  true,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		if instanceOf(o).ID == "" {
			return nil, nil
		}
		seen, err := getDatabaseUser(ctx, r, o)
		if err != nil || seen.Phase == infra.Gone {
			return nil, err
		}
		if seen.Phase == infra.Broken {
			seen = awaitedUser(o, infra.Partial, userAsked) // the agent grants access last
		}
		return []infra.Seen{seen}, nil
	},
	create: createDatabaseUser,
	// Nothing about it can change. This completes a create that the agent never carried out.
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		if seen, err := getDatabaseUser(ctx, r, o); err != nil || seen.Phase != infra.Gone {
			return seen, unsent(err)
		}
		return createDatabaseUser(ctx, r, o)
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return awaitedUser(o, infra.Busy, userRevoked), r.call(ctx, infra.Databases, http.MethodDelete, usersPath(o)+"/"+databaseUserName(o), nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		seen, err := getDatabaseUser(ctx, b.Region, o)
		switch sweeping := b.since.IsZero(); {
		case err != nil && sweeping: // one instance that does not answer must not hide the drift of the rest
			return o.busy(), nil
		case err == nil && o.Facts.Status == userAsked && seen.Phase != infra.Ready:
			return awaitedUser(o, infra.Partial, userAsked), nil
		case err == nil && o.Facts.Status == userRevoked && seen.Phase != infra.Gone:
			return o.busy(), nil
		default:
			return seen, err
		}
	},
}

func instanceOf(o Object) infra.Seen { return o.Peers[paramsOf[infra.DatabaseLogin](o).Database] }

func usersPath(o Object) string { return "instances/" + instanceOf(o).ID + "/users" }

// databaseUserName has the 16 characters that every MySQL takes.
func databaseUserName(o Object) string { return infra.DatabaseUser + "_" + shortDigest(o.Marker) }

func awaitedUser(o Object, phase infra.Phase, status string) infra.Seen {
	instance := instanceOf(o)
	return infra.Seen{ID: databaseUserName(o), Phase: phase, Facts: infra.Facts{Status: status, Parent: instance.ID, Address: instance.Facts.Address}}
}

func getDatabaseUser(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	type schema struct{ Name string }
	user, err := exchange[struct{ Databases []schema }](ctx, r, infra.Databases, http.MethodGet, usersPath(o)+"/"+databaseUserName(o), "user", nil)
	if err != nil {
		return gone, forgiveAbsence(err)
	}
	seen := awaitedUser(o, infra.Ready, "")
	if !slices.Contains(user.Databases, schema{infra.DatabaseName}) {
		seen.Phase, seen.Fault = infra.Broken, "it has no access to the database "+infra.DatabaseName
	}
	return seen, nil
}

func createDatabaseUser(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	user := fields{"name": databaseUserName(o), "password": o.Secret.Reveal(), "databases": []fields{{"name": infra.DatabaseName}}}
	return awaitedUser(o, infra.Partial, userAsked), r.call(ctx, infra.Databases, http.MethodPost, usersPath(o), fields{"users": []fields{user}}, nil)
}
