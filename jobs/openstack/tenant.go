package openstack

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

// Tenant is an identity's project, and the user that Slipway works as there. Its own account would
// not do: Nova makes things only in the project of the token, and an application credential has one.
type Tenant struct {
	Name, ProjectID, UserID string
	// Password is empty if the user is known not to be able to sign in.
	Password infra.Secret
	// Grants tell the user's roles, so that a token from before they changed is not used.
	Grants []string
}

// Enter returns the region as a tenant sees it. If its user cannot sign in, the portal stands in, to
// find, read and delete what is there and never to make more.
func (r *Region) Enter(ctx context.Context, t Tenant) (*Region, error) {
	inside := *r
	inside.ProjectID, inside.user = t.ProjectID, t.UserID
	if t.Password == "" {
		r.cloud.tenants.Delete(t.ProjectID)
		inside.barred = &Error{Class: Conflict, Message: fmt.Sprintf("the identity %s has lost its project, its user or its roles, and needs a repair", t.Name)}
		return &inside, nil
	}
	as := r.cloud.tenant(t)
	switch _, err := r.cloud.session(ctx, as); {
	case is(err, Credentials):
		refusal := *Classify(err)
		refusal.Class, refusal.Message = Conflict, fmt.Sprintf("the identity %s has been disabled or changed outside Slipway: %s", t.Name, refusal.Message)
		inside.barred, inside.refused = &refusal, t.Password
	case err != nil:
		return nil, err
	default:
		inside.as = as
	}
	return &inside, nil
}

func (c *Cloud) tenant(t Tenant) *account {
	fresh := &account{key: t.UserID + " " + strings.Join(t.Grants, " "), auth: cloudconfig.Auth{
		Method: cloudconfig.Password, Secret: cloudconfig.NewSecret(t.Password.Reveal()),
		User: cloudconfig.Ref{ID: t.UserID}, Project: cloudconfig.Ref{ID: t.ProjectID},
	}}
	if known, _ := c.tenants.LoadOrStore(t.ProjectID, fresh); known.(*account).key == fresh.key {
		return known.(*account)
	}
	c.tenants.Store(t.ProjectID, fresh)
	return fresh
}

// asPortal is the same project of the same region, for a call that takes an admin.
func (r *Region) asPortal() *Region {
	admin := *r
	admin.as = &r.cloud.account
	return &admin
}

// over is asPortal for any project, in any region.
func (r *Region) over(projectID, region string) *Region {
	admin := r.asPortal()
	admin.ProjectID, admin.Name = projectID, region
	return admin
}

func (r *Region) signedInTo() string {
	if r.as == &r.cloud.account {
		return r.portal
	}
	return r.ProjectID
}

// standsIn reports whether the calls are the portal's, on a project that is not.
func (r *Region) standsIn() bool { return r.signedInTo() != r.ProjectID }

// inProject points one of Nova's or Cinder's lists at the region's project.
func (r *Region) inProject(query url.Values) url.Values {
	if r.standsIn() {
		query.Set("all_tenants", "1")
		query.Set("project_id", r.ProjectID)
	}
	return query
}

// ofUser is the query that points a call for key pairs, which belong to no project, at the tenant's.
func (r *Region) ofUser() string {
	if !r.standsIn() {
		return ""
	}
	return "?user_id=" + url.QueryEscape(r.user)
}

// everywhere calls do for each region that has the service, on this project and as the portal.
func (r *Region) everywhere(ctx context.Context, service infra.Service, do func(*Region) error) error {
	login, err := r.cloud.Login(ctx)
	for _, name := range login.Regions {
		if err == nil && login.Has(name, service) {
			err = do(r.over(r.ProjectID, name))
		}
	}
	return err
}
