package simcloud

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"github.com/google/uuid"
)

// A credential is an application credential.
type credential struct {
	ID, Name, Description string
	Secret                string
	Project               named
	Unrestricted          bool
	Expires               time.Time
}

func (a *credential) key() string   { return a.ID }
func (a *credential) terms() []term { return []term{{"name", a.Name}} }

func (a *credential) view() object {
	return object{
		"id": a.ID, "name": a.Name, "description": nullable(a.Description), "user_id": demoUser.ID,
		"project_id": a.Project.ID, "system": nil, "expires_at": stamp(a.Expires, micros),
		"unrestricted": a.Unrestricted, "roles": userRoles,
	}
}

func (s *state) createCredential(c *call) (any, error) {
	if err := s.mayManageCredentials(c); err != nil {
		return nil, err
	}
	in, err := decode[struct {
		Name, Description, Secret string
		Unrestricted              bool
		Roles                     []named
		ExpiresAt                 string `json:"expires_at"`
	}](c, methodCredential)
	switch {
	case err != nil:
		return nil, err
	case in.Name == "":
		return nil, badRequest("Invalid input for field/attribute name: 'name' is a required property")
	case s.credentials.count("name", in.Name) > 0:
		return nil, conflict("Conflict occurred attempting to store application_credential - Duplicate entry found with name %s.", in.Name)
	}
	for _, role := range in.Roles {
		if !slices.ContainsFunc(userRoles, role.is) {
			return nil, badRequest("Invalid application credential: Could not find role assignment with role: %s", cmp.Or(role.ID, role.Name))
		}
	}
	a := &credential{
		ID: hexID(uuid.NewString()), Name: in.Name, Description: in.Description,
		Secret: cmp.Or(in.Secret, rand.Text()), Project: c.token.Project, Unrestricted: in.Unrestricted,
	}
	if in.ExpiresAt != "" {
		if a.Expires, err = parseTime(in.ExpiresAt); err != nil || !a.Expires.After(s.now) {
			return nil, badRequest("The 'expires_at' must be a time, and must not be before now.")
		}
	}
	s.credentials.put(a)
	view := a.view()
	view["secret"] = a.Secret
	return object{methodCredential: view}, nil
}

func (s *state) listCredentials(c *call) (any, error) {
	found := slices.SortedFunc(slices.Values(s.credentials.all()), byKey)
	if c.query.Has("name") {
		found = s.credentials.where("name", c.query.Get("name"))
	}
	return object{"application_credentials": mapped(found, (*credential).view), "links": object{"next": nil}}, nil
}

func (s *state) showCredential(c *call) (any, error) {
	a, err := s.credential(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return object{methodCredential: a.view()}, nil
}

func (s *state) deleteCredential(c *call) (any, error) {
	if err := s.mayManageCredentials(c); err != nil {
		return nil, err
	}
	a, err := s.credential(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	for _, t := range s.tokens.where("credential", a.ID) {
		s.tokens.delete(t.ID)
	}
	s.credentials.delete(a.ID)
	return nil, nil
}

func (s *state) credential(id string) (*credential, error) {
	a, ok := s.credentials.get(id)
	if !ok {
		return nil, notFound("Could not find Application Credential: %s.", id)
	}
	return a, nil
}

func (s *state) mayManageCredentials(c *call) error {
	const prefix = "You are not authorized to perform the requested action: "
	if c.PathValue("user") != demoUser.ID || c.project == "" {
		return forbidden(prefix + "A user manages its own application credentials, within a project.")
	}
	if a, ok := s.credentials.get(c.token.Credential); ok && !a.Unrestricted {
		return forbidden(prefix + "Using method 'application_credential' is not allowed for managing additional application credentials.")
	}
	return nil
}

func (s *state) checkCredential(in credentialLogin) (*credential, error) {
	if in.ID == "" {
		if _, err := in.User.resolve("user", demoUser); err != nil {
			return nil, err
		}
		namesakes := s.credentials.where("name", in.Name)
		if len(namesakes) == 0 {
			return nil, errUnauthorized
		}
		in.ID = namesakes[0].ID
	}
	a, err := s.credential(in.ID)
	if err != nil {
		return nil, err
	}
	if a.Secret != in.Secret || !a.Expires.IsZero() && !a.Expires.After(s.now) {
		return nil, errUnauthorized
	}
	return a, nil
}
