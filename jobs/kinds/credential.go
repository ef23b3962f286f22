package kinds

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const credentialKey = string(spec.KindCredential)

var credentialKind = Kind{
	// As long as a database, which it may have to wait for.
	Timeouts: minutes(45, 45, 30), Check: checkCredential, Objects: ownCredentialObjects, Credentials: ownCredential,
	Outputs: func(seen map[string]infra.Seen) map[string]string {
		return map[string]string{"credential_id": seen[credentialKey].ID}
	},
}

func ownCredentialObjects(r Resource) []Object {
	s, _ := specs[spec.Credential](r)
	var object Object
	kind := r.Linked[s.For].Kind()
	switch target := infra.NewRef(s.For, string(kind)); kind {
	case spec.KindDatabase:
		// As a part, it does not hold up the delete of an instance that no longer takes calls.
		object = Object{Label: "database user", Params: &infra.DatabaseLogin{Database: target}, PartOf: target}
	case spec.KindBucket:
		object = Object{Label: "key", Params: &infra.ContainerKey{Container: target}, Needs: []infra.Ref{target}}
	default:
		object = applicationCredential(r, *r.Issuer)
	}
	// What a repair replaces has stopped working already.
	if object.Key = credentialKey; r.Action != models.ActionRepair {
		object.Holds = "the secret that has been handed out"
	}
	return []Object{object}
}

// applicationCredential keeps the roles that it was issued with, as only a new secret could have more.
// It is replaced when the identity loses any role, for the reason given in credentialObjects.
func applicationCredential(r, identity Resource) Object {
	roles := slices.Sorted(slices.Values(rolesOf(identity)))
	revoked := revokedGrants(identity, roles)
	params, serial := (*infra.Credential)(nil), 0
	for _, row := range r.Rows {
		issued := row.Params.(*infra.Credential)
		works := row.Serves() && len(revoked) == 0 && !slices.ContainsFunc(issued.Roles, func(role string) bool { return !slices.Contains(roles, role) })
		if params == nil && (works || row.Wanted && row.ReadyAt == nil && slices.Equal(issued.Roles, roles)) {
			params = issued
		}
		serial = max(serial, issued.Serial)
	}
	params = cmp.Or(params, &infra.Credential{User: identity.ref("user"), Roles: roles, Serial: serial + 1})
	needs := []infra.Ref{identity.ref(accessKey), identity.ref(projectKey), params.User}
	for _, role := range params.Roles {
		needs = append(needs, identity.ref("role:"+role))
	}
	return Object{Label: "application credential", Params: params, Needs: needs, After: revoked, Region: r.Cloud.DefaultRegion()}
}

func ownCredential(r Resource) []Credential {
	i := slices.IndexFunc(r.Rows, func(row *models.Object) bool { return row.Serves() && row.Applied != "" && row.Damage == "" })
	if i < 0 {
		return nil
	}
	row := r.Rows[i]
	issued := Credential{Serial: 1, IssuedAt: *row.ReadyAt}
	switch params := row.Params.(type) {
	case *infra.Credential:
		issued.Serial, issued.Fields = params.Serial, signInFields(r, row, row.Facts.Parent)
	case *infra.DatabaseLogin:
		issued.Fields = infra.DatabaseAddress(infra.Seen{Facts: row.Facts})
		issued.Fields["user"], issued.Fields["password"] = row.CloudID, row.Secret.Reveal()
	case *infra.ContainerKey:
		issued.Fields = infra.BucketAddress(infra.Seen{ID: row.Facts.Parent, Facts: row.Facts})
		issued.Fields["temp_url_key"] = row.Secret.Reveal()
	}
	return []Credential{issued}
}

func checkCredential(r Resource, report Report) {
	if s, was := specs[spec.Credential](r); was.For != "" && s.For != was.For {
		report("for", fmt.Errorf("%s is for %s, and that cannot change: delete it and make another", r.Name, was.For))
	}
}
