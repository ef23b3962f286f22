package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
)

// issuedToken is Keystone's answer to a sign-in.
type issuedToken struct {
	IssuedAt  time.Time      `json:"issued_at"`
	ExpiresAt time.Time      `json:"expires_at"`
	User      tokens.User    `json:"user"`
	Project   tokens.Project `json:"project"`
	Roles     []tokens.Role  `json:"roles"`
	Catalog   catalog        `json:"catalog"`
}

// signIn asks Keystone for a token. It fails as Credentials or as Unavailable.
func (c *Cloud) signIn(ctx context.Context, auth cloudconfig.Auth) (*session, error) {
	body, err := signInBody(auth)
	if err != nil {
		return nil, &Error{Class: Credentials, Message: "the sign-in settings are incomplete: " + err.Error()}
	}
	asked := c.now()
	id, token, root, err := c.issue(ctx, body)
	if err != nil {
		return nil, signInFailure(auth, Classify(err))
	}
	return c.newSession(id, token, root, asked)
}

// issue returns a new token, and the root of the API that issued it.
func (c *Cloud) issue(ctx context.Context, body any) (id string, token issuedToken, root string, err error) {
	var answer struct{ Token issuedToken }
	post := func(root string) (*reply, error) {
		return c.send(ctx, request{method: http.MethodPost, url: root + "auth/tokens", body: body}, &answer)
	}
	root = parseAddress(c.cfg.Auth.URL).base + "v3/"
	got, err := post(root)
	if e := Classify(err); e != nil && e.Class == Unknown && e.Status >= 300 && e.Status < 500 {
		// Keystone is not where it nearly always is, but auth_url may know the way.
		if found := c.discoverKeystone(ctx); found != "" && found != root {
			root = found
			got, err = post(root)
		}
	}
	if err != nil {
		return "", token, root, err
	}
	return got.header.Get("X-Subject-Token"), answer.Token, root, nil
}

func (c *Cloud) newSession(id string, token issuedToken, root string, asked time.Time) (*session, error) {
	if id == "" || token.ExpiresAt.IsZero() {
		return nil, &Error{Class: Unavailable, Message: "Keystone's answer holds no token"}
	}
	if token.Project.ID == "" {
		return nil, &Error{Class: Credentials, Message: "the sign-in leads to no project: set project_name or project_id"}
	}
	login := Login{ProjectID: token.Project.ID, ProjectName: token.Project.Name, UserID: token.User.ID, UserName: token.User.Name}
	for _, role := range token.Roles {
		login.Roles = append(login.Roles, role.Name)
	}
	slices.Sort(login.Roles)
	var err error
	if login.Regions, err = token.Catalog.regions(c.cfg); err != nil {
		return nil, err
	}
	login.Services = token.Catalog.services(c.cfg, login.Regions)

	// The lifetime is read on Keystone's clock and counted on ours, since the two may differ.
	life := token.ExpiresAt.Sub(cmp.Or(token.IssuedAt, asked))
	return &session{
		token: cloudconfig.NewSecret(id), login: login, catalog: token.Catalog, keystone: root, domain: token.Project.Domain.ID,
		renewAt: asked.Add(life - life/5), expiresAt: asked.Add(life),
	}, nil
}

// signInBody leaves out what an ID makes needless: files often give both, and gophercloud refuses that.
func signInBody(auth cloudconfig.Auth) (map[string]any, error) {
	var opts tokens.AuthOptions
	switch auth.Method {
	case cloudconfig.Password:
		opts.Password = auth.Secret.Reveal()
	case cloudconfig.Token:
		opts.TokenID = auth.Secret.Reveal()
	case cloudconfig.ApplicationCredential:
		opts.ApplicationCredentialID, opts.ApplicationCredentialName = idOrName(auth.Credential)
		opts.ApplicationCredentialSecret = auth.Secret.Reveal()
	}
	if auth.Method != cloudconfig.Token {
		if opts.UserID, opts.Username = idOrName(auth.User); opts.Username != "" {
			opts.DomainID, opts.DomainName = idOrName(auth.UserDomain)
		}
	}
	if auth.Method != cloudconfig.ApplicationCredential { // It carries its own scope.
		opts.Scope.TrustID = auth.TrustID
		if opts.Scope.ProjectID, opts.Scope.ProjectName = idOrName(auth.Project); opts.Scope.ProjectName != "" {
			opts.Scope.DomainID, opts.Scope.DomainName = idOrName(auth.ProjectDomain)
		}
	}
	scope, err := opts.ToTokenV3ScopeMap()
	if err != nil {
		return nil, err
	}
	return opts.ToTokenV3CreateMap(scope)
}

func idOrName(ref cloudconfig.Ref) (id, name string) {
	if ref.ID != "" {
		return ref.ID, ""
	}
	return "", ref.Name
}

// signInFailure reclassifies a failed sign-in: whatever became of it, the call that needed it was
// not sent. Keystone refuses with 400, 403 and 404 as well as with 401.
func signInFailure(auth cloudconfig.Auth, e *Error) *Error {
	if e.Class == Unknown || e.Class == Unavailable {
		e.Class = Unavailable
		return e
	}
	what := "the " + string(auth.Method)
	if auth.Method == cloudconfig.Password {
		what += fmt.Sprintf(" of user %s", auth.User)
	}
	if auth.Method != cloudconfig.ApplicationCredential && auth.Project.String() != "" {
		what += fmt.Sprintf(" for project %s", auth.Project)
	}
	e.Class, e.Message = Credentials, what+" was refused: "+e.Message
	return e
}

// discoverKeystone asks auth_url for the root of its v3 API, and returns "" if it does not say.
func (c *Cloud) discoverKeystone(ctx context.Context) string {
	var doc versionDocument
	got, err := c.send(ctx, request{method: http.MethodGet, url: c.cfg.Auth.URL, choices: true}, &doc)
	if err != nil {
		return ""
	}
	version, _ := doc.find("v3")
	self, err := url.Parse(href(version.Links, "self"))
	if err != nil || self.Path == "" {
		return ""
	}
	// Behind a proxy, Keystone often names a host that only the proxy can reach.
	return got.url.ResolveReference(&url.URL{Path: strings.TrimSuffix(self.Path, "/") + "/"}).String()
}
