package simcloud

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
)

const methodCredential = "application_credential"

type loginInput struct {
	Identity struct {
		Methods  []string `json:"methods"`
		Password struct {
			User struct {
				reference
				Password string `json:"password"`
			} `json:"user"`
		} `json:"password"`
		Token      struct{ ID string } `json:"token"`
		Credential credentialLogin     `json:"application_credential"`
	} `json:"identity"`
	Scope *struct {
		Project *reference `json:"project"`
		Domain  *named     `json:"domain"`
		System  object     `json:"system"`
	} `json:"scope"`
}

type credentialLogin struct {
	named
	Secret string    `json:"secret"`
	User   reference `json:"user"`
}

// A reference is an ID, or a name within a domain.
type reference struct {
	named
	Domain *named `json:"domain"`
}

func resolve[T row](t *table[T], r reference) (found T, err error) {
	if r.ID == "" && r.Domain == nil {
		return found, badRequest("Expecting to find domain in %s. The server could not comply with the request "+
			"since it is either malformed or otherwise incorrect. The client is assumed to be in error.", t.name)
	}
	if found, ok := t.get(r.ID); ok {
		return found, nil
	}
	if namesakes := t.where("name", strings.ToLower(r.Name)); r.ID == "" && r.Domain.is(defaultDomain) && len(namesakes) > 0 {
		return namesakes[0], nil
	}
	return found, errUnauthorized
}

func (n named) is(e named) bool { return n.ID == e.ID || n.ID == "" && n.Name == e.Name }

func (s *state) issueToken(c *call) (any, error) {
	in, err := decode[loginInput](c, "auth")
	if err != nil {
		return nil, err
	}
	t := &token{ID: "gAAAAA" + rand.Text(), Methods: in.Identity.Methods, Issued: s.now, Expires: s.now.Add(tokenLifetime)}
	if err := s.identify(t, in); err != nil {
		return nil, err
	}
	if err := s.scope(t, in); err != nil {
		return nil, err
	}
	s.tokens.put(t)
	s.at(t.Expires, stepExpireToken, t.ID)
	return s.tokenAnswer(c, t), nil
}

// identify checks the proof of a login, and adds to the token what follows from it.
func (s *state) identify(t *token, in loginInput) error {
	id := in.Identity
	switch {
	case slices.Contains(id.Methods, "password"):
		u, err := resolve(s.users, id.Password.User.reference)
		if err != nil {
			return err
		}
		if u.Disabled || !u.Password.matches(id.Password.User.Password) {
			return errUnauthorized
		}
		t.User = u.ID
	case slices.Contains(id.Methods, "token"):
		parent, ok := s.tokens.get(id.Token.ID)
		if !ok {
			return notFound("Failed to validate token")
		}
		if parent.Credential != "" {
			return forbidden("You are not authorized to perform the requested action: " +
				"Using an application credential token to get another token is not allowed.")
		}
		// Trading a token doesn't extend the session.
		t.User, t.Methods, t.Expires = parent.User, append(t.Methods, parent.Methods...), parent.Expires
	case slices.Contains(id.Methods, methodCredential):
		cred, err := s.checkCredential(id.Credential)
		if err != nil {
			return err
		}
		t.Credential, t.User, t.Project, t.Roles = cred.ID, cred.User, cred.Project, cred.Roles
		if !cred.Expires.IsZero() && cred.Expires.Before(t.Expires) {
			t.Expires = cred.Expires
		}
	default:
		return refuse(http.StatusUnauthorized, "Attempted to authenticate with an unsupported method.")
	}
	return nil
}

// scope gives a token its project and roles. A login that names no project gets the user's default one,
// if the user has a role there.
func (s *state) scope(t *token, in loginInput) error {
	switch {
	case in.Scope == nil:
		u, _ := s.users.get(t.User)
		if p, ok := s.projects.get(u.DefaultProject); ok && t.Credential == "" && len(s.rolesOf(u.ID, p.ID)) > 0 {
			t.Project, t.Roles = p.named, s.rolesOf(u.ID, p.ID)
		}
		return nil
	case t.Credential != "":
		return refuse(http.StatusUnauthorized,
			"Error authenticating with application credential: Application credentials cannot request a scope.")
	case in.Scope.Project == nil:
		return errUnauthorized // nobody has a role on a domain or the system
	}
	p, err := resolve(s.projects, *in.Scope.Project)
	if err != nil {
		return err
	}
	if t.Project, t.Roles = p.named, s.rolesOf(t.User, p.ID); len(t.Roles) == 0 {
		return errUnauthorized
	}
	return nil
}

func (s *state) checkCredential(in credentialLogin) (*credential, error) {
	if in.ID == "" {
		u, err := resolve(s.users, in.User)
		if err != nil {
			return nil, err
		}
		namesakes := s.credentials.where("name", u.ID+strings.ToLower(in.Name))
		if len(namesakes) == 0 {
			return nil, errUnauthorized
		}
		in.ID = namesakes[0].ID
	}
	a, err := s.credential(in.ID)
	if err != nil {
		return nil, err
	}
	u, _ := s.users.get(a.User)
	if u.Disabled || !a.Digest.matches(in.Secret) || !a.Expires.IsZero() && !a.Expires.After(s.now) {
		return nil, errUnauthorized
	}
	return a, nil
}
