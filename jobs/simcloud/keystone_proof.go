package simcloud

import (
	"net/http"
	"slices"
	"strings"
)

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
		parent, ok := s.validToken(id.Token.ID)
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
		t.Credential, t.User, t.Project = cred.ID, cred.User, cred.Project
		if !cred.Expires.IsZero() && cred.Expires.Before(t.Expires) {
			t.Expires = cred.Expires
		}
	default:
		return refuse(http.StatusUnauthorized, "Attempted to authenticate with an unsupported method.")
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
	_, err = s.project(a.Project.ID)
	return a, err
}
