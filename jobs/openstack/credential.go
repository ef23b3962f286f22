package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Only a user itself can make its application credentials, so these are its project's objects. They
// are restricted: whoever has one cannot make another that would outlive a rotation.
var credentialDriver = driver{
	service: infra.Identity,
	unique:  true,
	find:    findCredential,
	create:  createCredential,
	delete:  deleteCredential,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		found, err := findCredential(ctx, b.Region, o)
		return append(found, gone)[0], err
	},
	marked: func(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
		if b.user == "" {
			return nil, nil
		}
		listed, err := list[entity](ctx, b.Region, infra.Identity, "users/"+b.user+"/application_credentials", "application_credentials", nil)
		for _, e := range listed {
			if infra.IsMarker(e.Description) {
				marked = append(marked, infra.Marked{ID: e.ID, Name: e.Name, Marker: e.Description})
			}
		}
		return marked, forgiveAbsence(err)
	},
}

// An orphan has no params, and is the tenant's user's.
func credentialUser(r *Region, o Object) string {
	return cmp.Or(o.Peers[paramsOf[infra.Credential](o).User].ID, r.user)
}

func credentialsPath(r *Region, o Object) string {
	return "users/" + credentialUser(r, o) + "/application_credentials"
}

// Keystone lets no portal that has signed in with an application credential delete another.
func deleteCredential(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	err := r.call(ctx, infra.Identity, http.MethodDelete, credentialsPath(r, o)+"/"+o.ID, nil, nil)
	switch {
	case err == nil || r.barred == nil || Classify(err).Status != http.StatusForbidden:
		return gone, err
	case o.Doomed && paramsOf[infra.Credential](o).User.Resource() == o.Name:
		return gone, nil // it goes with its user
	}
	if found, err := findCredential(ctx, r, o); err != nil || len(found) == 0 {
		return gone, unsent(err)
	}
	return gone, r.barred
}

func findCredential(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	address, err := r.publicKeystone(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := list[entity](ctx, r, infra.Identity, credentialsPath(r, o), "application_credentials", url.Values{"name": {uniqueName(o)}})
	found := bearing(listed, o.Marker)
	for i := range found {
		found[i].Facts = infra.Facts{Address: address, Parent: credentialUser(r, o)}
	}
	return found, forgiveAbsence(err)
}

func createCredential(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	address, err := r.publicKeystone(ctx)
	if err != nil {
		return infra.Seen{}, err
	}
	s, err := r.session(ctx)
	if err != nil {
		return infra.Seen{}, err
	}
	// A credential has only the roles that it names, and newer policies want reader, which member implies.
	names := paramsOf[infra.Credential](o).Roles
	if slices.Contains(s.login.Roles, "reader") && !slices.Contains(names, "reader") {
		names = append(slices.Clone(names), "reader")
	}
	var roles []fields
	for _, role := range names {
		roles = append(roles, fields{"name": role})
	}
	made, err := exchange[entity](ctx, r, infra.Identity, http.MethodPost, credentialsPath(r, o), "application_credential",
		fields{"name": uniqueName(o), "description": o.Marker, "secret": o.Secret.Reveal(), "roles": roles})
	seen := made.seen()
	seen.Facts = infra.Facts{Address: address, Parent: credentialUser(r, o)}
	return seen, err
}

// publicKeystone is where the cloud's users sign in, which need not be where the portal does.
func (r *Region) publicKeystone(ctx context.Context) (string, error) {
	s, err := r.session(ctx)
	if err != nil {
		return "", err
	}
	address := cmp.Or(s.catalog.url("identity", "public", r.Name), s.catalog.url("identity", "public", ""), s.keystone)
	return parseAddress(address).base + "v3", nil
}
