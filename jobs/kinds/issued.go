package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Credential is one that a resource has issued, and that works.
type Credential struct {
	// Serial counts a resource's credentials from 1.
	Serial   int
	IssuedAt time.Time
	// RetiresAt is zero for the one that is handed out.
	RetiresAt time.Time
	// Fields is what it takes to use it, secrets included.
	Fields map[string]string
}

// Label names it in a sentence.
func (c Credential) Label() string { return fmt.Sprintf("credential no. %d", c.Serial) }

func identityCredentials(r Resource) (issued []Credential) {
	// Whatever the rows of the credentials say, none works without these.
	for _, needed := range []infra.Params{new(infra.Project), new(infra.User), new(infra.Grant)} {
		if !slices.ContainsFunc(r.Rows, func(row *models.Object) bool { return row.Type == needed.Type() && row.Serves() && row.Damage == "" }) {
			return nil
		}
	}
	for _, c := range liveCredentials(r) {
		var userID string
		for _, row := range r.Rows {
			if row.Ref == c.User && (userID == "" || row.Serves()) {
				userID = row.CloudID
			}
		}
		issued = append(issued, Credential{c.Serial, c.readyAt, c.until, signInFields(r, c.row, userID)})
	}
	return issued
}

// signInFields is what it takes to use the application credential of a row.
func signInFields(r Resource, row *models.Object, userID string) map[string]string {
	return map[string]string{
		"auth_type": "v3applicationcredential", "auth_url": row.Facts.Address, "region_name": cmp.Or(r.Region, row.Region),
		"project_id": row.ProjectID, "user_id": userID,
		"application_credential_id": row.CloudID, "application_credential_secret": row.Secret.Reveal(),
	}
}

// soleCredential is the secret of a resource's main object, with that object's address.
func soleCredential(r Resource, address func(infra.Seen) map[string]string, secretField string) []Credential {
	i := slices.IndexFunc(r.Rows, func(row *models.Object) bool { return row.Key() == string(r.Spec.Kind()) && row.Serves() })
	if i < 0 {
		return nil
	}
	row := r.Rows[i]
	fields := address(infra.Seen{ID: row.CloudID, Facts: row.Facts})
	fields[secretField] = row.Secret.Reveal()
	return []Credential{{Serial: 1, IssuedAt: *row.ReadyAt, Fields: fields}}
}
