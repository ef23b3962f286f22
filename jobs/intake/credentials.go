package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/authfile"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Handout is a credential whose reading has been recorded.
type Handout struct {
	kinds.Credential
	// File is nil unless a format was asked for.
	File *authfile.File
}

// Credentials hands a member the newest working credential of a resource, in whatever state that is.
// The read is committed as an event first, so none goes unrecorded. The format may be empty.
func (in *Intake) Credentials(ctx context.Context, actor models.Actor, teamName, name string, format authfile.Format) (*Handout, error) {
	team, err := in.store.Read(ctx).Team(actor, teamName, models.Member)
	if err != nil {
		return nil, err
	}
	if format != "" && !slices.Contains(authfile.Formats, format) {
		return nil, models.Invalid("format", "%q is not clouds.yaml or openrc; leave it out for JSON", infra.Clip(string(format)))
	}
	var handout Handout
	_, err = in.once(ctx, actor, team.ID, models.Idempotency{}, func(tx *models.Tx) (*models.Request, error) {
		if handout.Credential, err = served(tx.Reader, team.ID, name); err != nil {
			return nil, err
		}
		if format != "" && !authfile.Fits(handout.Fields) {
			return nil, models.Invalid("format", "is only for credentials that sign in to the cloud, which those of %s do not", name)
		} else if format != "" {
			handout.File = authfile.Write(format, name, handout.Fields)
		}
		tx.Emit(credentialRead(team, actor, name, handout.Credential, cmp.Or(string(format), "JSON")))
		return nil, nil //nolint:nilnil // it takes its turn among the accepts, and is no request
	})
	if err != nil {
		return nil, err
	}
	return &handout, nil
}

func credentialRead(team *models.Team, actor models.Actor, name string, credential kinds.Credential, as string) models.Event {
	return models.Event{
		Type: "credentials.read", TeamID: team.ID, Actor: actor.Name, Resource: name,
		Message: fmt.Sprintf("Read %s of %s as %s", credential.Label(), name, as),
	}
}

func served(db models.Reader, teamID, name string) (none kinds.Credential, err error) {
	resource, err := db.Resource(teamID, name)
	if err != nil {
		return none, err
	}
	if kinds.Of(resource.Kind).Credentials == nil {
		return none, models.Errorf(models.CodeNoCredentials, "%s is %s, which has no credentials.", name, resource.Kind.WithArticle())
	}
	rows, err := db.Objects(resource.ID)
	if err != nil {
		return none, err
	}
	if issued := kinds.Of(resource.Kind).Credentials(kinds.Stored(resource, rows, db.Time())); len(issued) > 0 {
		return issued[len(issued)-1], nil
	}
	return none, models.Errorf(models.CodeConflict, "%s", WhyNoCredential(resource, rows))
}

// WhyNoCredential says why a resource that issues credentials has none that works, and what to do.
func WhyNoCredential(r *models.Resource, rows []*models.Object) string {
	damaged := slices.IndexFunc(rows, func(o *models.Object) bool { return o.Drift() != "" && o.Type != new(infra.Credential).Type() })
	switch {
	case r.Kind == spec.KindIdentity && damaged >= 0 && rows[damaged].Damage == models.DamageBroken:
		return rows[damaged].Drift() + " Its credentials work again once the cloud's operator enables it."
	case r.Kind == spec.KindIdentity && damaged >= 0:
		return rows[damaged].Drift() + " Repair " + r.Name + " to get a credential that works."
	case r.Doomed:
		return r.Name + " is being deleted, and its credentials have been revoked."
	case r.State == models.ResourceDeferred:
		return r.Name + " is deferred. It is made, with its credential, once a server uses it or a credential is asked for it."
	case r.State.Busy():
		return "The credential of " + r.Name + " is still being issued. It is ready when its request has succeeded."
	case r.State == models.ResourceFailed:
		return r.Name + " has failed, and has no credential that works. Retry its last request."
	case r.Kind == spec.KindCredential:
		return r.Name + " has been removed or changed outside Slipway. A repair gives it a secret that works."
	case !slices.Contains(kinds.Of(r.Kind).Actions, models.ActionRotate):
		return r.Name + " is no longer in the cloud. A repair makes it again, empty and with a new credential."
	default:
		return "The credential of " + r.Name + " is no longer in the cloud. Rotate it to get a new one or, if more has been lost, repair it."
	}
}
