package simcloud

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// A credential is an application credential.
type credential struct {
	ID, Name, Description string
	Digest                digest
	User                  string
	Project               named
	Roles                 []named
	Unrestricted          *bool // Keystone shows null unless it was given
	Expires               time.Time
}

func (a *credential) key() string      { return a.ID }
func (a *credential) restricted() bool { return a.Unrestricted == nil || !*a.Unrestricted }

func (a *credential) terms() []term {
	return []term{{"user", a.User}, {"name", a.User + strings.ToLower(a.Name)}}
}

func (a *credential) view() object {
	return object{
		"id": a.ID, "name": a.Name, "description": nullable(a.Description), "user_id": a.User,
		"project_id": a.Project.ID, "system": nil, "expires_at": stamp(a.Expires, micros),
		"unrestricted": a.Unrestricted, "roles": a.Roles,
	}
}

func (s *state) createCredential(c *call) (any, error) {
	const maxName = 255
	if c.PathValue("user") != c.token.User || c.project == "" {
		return nil, notAuthorized("identity:create_application_credential")
	}
	in, err := decode[struct {
		Name, Description, Secret string
		Unrestricted              *bool
		Roles                     []named
		ExpiresAt                 string `json:"expires_at"`
	}](c, methodCredential)
	if err := cmp.Or(err, checkKeystoneName(in.Name, maxName), s.checkUnrestricted(c)); err != nil {
		return nil, err
	}
	secret := cmp.Or(in.Secret, rand.Text())
	a := &credential{
		ID: hexID(uuid.NewString()), Name: in.Name, Description: in.Description,
		Digest: c.digest(secret), User: c.token.User, Project: c.token.Project, Unrestricted: in.Unrestricted,
	}
	if a.Roles, err = delegate(c.token, in.Roles); err != nil {
		return nil, err
	}
	if in.ExpiresAt != "" {
		if a.Expires, err = parseTime(in.ExpiresAt); err != nil || !a.Expires.After(s.now) {
			return nil, badRequest("The 'expires_at' must be a time, and must not be before now.")
		}
	}
	// A late call's token was good on arrival, but its roles may have gone since.
	held := s.rolesOf(a.User, a.Project.ID)
	switch {
	case slices.ContainsFunc(a.Roles, func(role named) bool { return !slices.Contains(held, role) }):
		return nil, badRequest("Invalid application credential: Could not find role assignment.")
	case s.credentials.count("name", a.User+strings.ToLower(a.Name)) > 0:
		return nil, conflict("Conflict occurred attempting to store application_credential - Duplicate entry found with name %s.", a.Name)
	}
	s.credentials.put(a)
	view := a.view()
	view["secret"] = secret
	return object{methodCredential: view}, nil
}

// delegate picks the roles of a new credential from those of a token: all, if none is asked for.
func delegate(t *token, asked []named) ([]named, error) {
	if len(asked) == 0 {
		return t.Roles, nil
	}
	for i, want := range asked {
		role, err := findRole(want)
		if err != nil && want.ID == "" {
			return nil, err
		}
		if !slices.Contains(t.Roles, role) {
			return nil, badRequest("Invalid application credential: Cannot create an application credential with unassigned role")
		}
		asked[i] = role
	}
	return asked, nil
}

func (s *state) listCredentials(c *call) (any, error) {
	views := mapped(s.credentials.where("user", c.PathValue("user")), (*credential).view)
	return keystoneList(c, "application_credentials", views, "name"), nil
}

func (s *state) showCredential(c *call) (any, error) {
	a, err := s.ownCredential(c, "get")
	if err != nil {
		return nil, err
	}
	return object{methodCredential: a.view()}, nil
}

func (s *state) deleteCredential(c *call) (any, error) {
	a, err := s.ownCredential(c, "delete")
	if err := cmp.Or(err, s.checkUnrestricted(c)); err != nil {
		return nil, err
	}
	s.tokens.deleteWhere("credential", a.ID)
	s.credentials.delete(a.ID)
	return nil, nil
}

// ownCredential returns the credential that a call's path names.
func (s *state) ownCredential(c *call, action string) (*credential, error) {
	a, err := s.credential(c.PathValue("id"))
	if !c.admin && (c.PathValue("user") != c.token.User || err == nil && a.User != c.token.User) {
		err = notAuthorized("identity:" + action + "_application_credential")
	}
	return a, err
}

func (s *state) credential(id string) (*credential, error) {
	a, ok := s.credentials.get(id)
	if !ok {
		return nil, notFound("Could not find Application Credential: %s.", id)
	}
	return a, nil
}

func (s *state) checkUnrestricted(c *call) error {
	if a, ok := s.credentials.get(c.token.Credential); ok && a.restricted() {
		return notAuthorized("Using method 'application_credential' is not allowed for managing additional application credentials")
	}
	return nil
}
