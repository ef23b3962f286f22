package simcloud

import (
	"crypto/rand"
	"net/http"
	"slices"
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

func (r reference) resolve(kind string, among ...named) (named, error) {
	if r.ID == "" && r.Domain == nil {
		return named{}, badRequest("Expecting to find domain in %s. The server could not comply with the request "+
			"since it is either malformed or otherwise incorrect. The client is assumed to be in error.", kind)
	}
	for _, e := range among {
		if r.is(e) && (r.ID != "" || r.Domain.is(defaultDomain)) {
			return e, nil
		}
	}
	return named{}, errUnauthorized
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
	if in.Scope != nil {
		if t.Credential != "" {
			return nil, refuse(http.StatusUnauthorized,
				"Error authenticating with application credential: Application credentials cannot request a scope.")
		}
		if in.Scope.Project == nil {
			return nil, errUnauthorized // the user has no role on a domain or the system
		}
		if t.Project, err = in.Scope.Project.resolve("project", userProjects...); err != nil {
			return nil, err
		}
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
		if _, err := id.Password.User.resolve("user", demoUser); err != nil {
			return err
		}
		if id.Password.User.Password != Password {
			return errUnauthorized
		}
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
		t.Methods, t.Expires = append(t.Methods, parent.Methods...), parent.Expires
	case slices.Contains(id.Methods, methodCredential):
		cred, err := s.checkCredential(id.Credential)
		if err != nil {
			return err
		}
		t.Credential, t.Project = cred.ID, cred.Project
		if !cred.Expires.IsZero() && cred.Expires.Before(t.Expires) {
			t.Expires = cred.Expires
		}
	default:
		return refuse(http.StatusUnauthorized, "Attempted to authenticate with an unsupported method.")
	}
	return nil
}
