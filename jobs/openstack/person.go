package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
)

// Person is someone who has proved to Keystone who they are. Their token serves only to ask about
// them: all work is done with the portal's own.
type Person struct {
	ID, Name, Email string
	Domain          cloudconfig.Ref
	// Projects are those in which they have any role.
	Projects []Project

	cloud *Cloud
	token cloudconfig.Secret
}

// Project is a project as one of its people sees it.
type Project struct {
	ID, Name string
	DomainID string `json:"domain_id"`
}

// Identify checks a person's password. It fails as Credentials if Keystone refuses that, and else as Unavailable.
func (c *Cloud) Identify(ctx context.Context, name, domain string, password cloudconfig.Secret) (*Person, error) {
	auth := cloudconfig.Auth{Method: cloudconfig.Password, Secret: password, User: cloudconfig.Ref{Name: name}, UserDomain: cloudconfig.Ref{Name: domain}}
	body, err := signInBody(auth)
	if err != nil {
		return nil, &Error{Class: Credentials, Message: "a name, a domain and a password are needed"}
	}
	// Else the token is for their default project, and some clouds trade no such token for another.
	body["auth"].(map[string]any)["scope"] = "unscoped"
	id, token, root, err := c.issue(ctx, body)
	if err != nil {
		return nil, signInFailure(auth, Classify(err))
	}
	user := token.User
	p := &Person{ID: user.ID, Name: user.Name, Domain: cloudconfig.Ref{ID: user.Domain.ID, Name: user.Domain.Name}, cloud: c, token: cloudconfig.NewSecret(id)}

	var own struct{ Projects []Project }
	if _, err := c.send(ctx, request{method: http.MethodGet, url: root + "auth/projects", token: p.token}, &own); err != nil {
		return nil, &Error{Class: Unavailable, Message: "their projects could not be listed: " + err.Error(), cause: err}
	}
	var record struct{ User struct{ Email string } }
	// A cloud's policy may keep people from their own record, and they can do without mail.
	_, _ = c.send(ctx, request{method: http.MethodGet, url: root + "users/" + url.PathEscape(p.ID), token: p.token}, &record)
	p.Projects, p.Email = own.Projects, record.User.Email
	return p, nil
}

// Roles returns the person's roles in a project: their own, their groups' and those implied. A
// disabled project has none.
func (p *Person) Roles(ctx context.Context, projectID string) (roles []string, err error) {
	auth := cloudconfig.Auth{Method: cloudconfig.Token, Secret: p.token, Project: cloudconfig.Ref{ID: projectID}}
	body, err := signInBody(auth)
	if err != nil {
		return nil, err
	}
	_, token, _, err := p.cloud.issue(ctx, body)
	if is(err, Credentials) {
		return nil, nil
	}
	for _, role := range token.Roles {
		roles = append(roles, role.Name)
	}
	return roles, err
}
