package simcloud

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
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
	Scope *loginScope `json:"scope"`
}

type loginScope struct {
	Project *reference `json:"project"`
	Domain  *named     `json:"domain"`
	System  object     `json:"system"`
	// unscoped is the word that may stand in place of all this.
	unscoped bool
}

func (s *loginScope) UnmarshalJSON(data []byte) error {
	if s.unscoped = string(data) == `"unscoped"`; s.unscoped {
		return nil
	}
	type fields loginScope
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(s))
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
	if t.Roles = s.tokenRoles(t); t.Project.ID != "" && len(t.Roles) == 0 {
		return nil, errUnauthorized
	}
	s.tokens.put(t)
	s.at(t.Expires, stepExpireToken, t.ID)
	return s.tokenAnswer(c, t), nil
}

// scope gives a token its project. A login that names none gets the user's default one, if the user
// has a role there.
func (s *state) scope(t *token, in loginInput) error {
	switch {
	case in.Scope == nil:
		u, _ := s.users.get(t.User)
		if p, ok := s.projects.get(u.DefaultProject); ok && t.Credential == "" && len(s.rolesOf(u.ID, p.ID)) > 0 {
			t.Project = p.named
		}
		return nil
	case t.Credential != "":
		return refuse(http.StatusUnauthorized,
			"Error authenticating with application credential: Application credentials cannot request a scope.")
	case in.Scope.unscoped:
		return nil
	case in.Scope.Project == nil:
		return errUnauthorized // nobody has a role on a domain or the system
	}
	p, err := resolve(s.projects, *in.Scope.Project)
	if err == nil {
		t.Project = p.named
	}
	return err
}
