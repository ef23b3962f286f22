package simcloud

import (
	"slices"
	"time"
)

const (
	tokenLifetime   = time.Hour
	stepExpireToken = "token.expire"
)

// A token ends with its row, and see [state.validToken].
type token struct {
	ID              string
	Methods         []string
	User            string
	Roles           []named // as of its last use
	Project         named   // zero if unscoped
	Credential      string  // the application credential that it came from
	Issued, Expires time.Time
}

func (t *token) key() string { return t.ID }
func (t *token) terms() []term {
	return []term{{"user", t.User}, {"credential", t.Credential}}
}

// ExpireTokens ends every token issued so far.
func (c *Cloud) ExpireTokens() {
	c.edit(func(s *state) {
		for _, t := range s.tokens.all() {
			s.tokens.delete(t.ID)
		}
	})
}

// validToken brings a token's roles up to date: it holds none of its own, so it stops working while its
// user has no role on its project, and works again after a new grant.
func (s *state) validToken(id string) (*token, bool) {
	t, ok := s.tokens.get(id)
	if !ok {
		return nil, false
	}
	t.Roles = s.tokenRoles(t)
	// A token knows only the second of its issue, so a revocation takes the rest of that second with it.
	u, _ := s.users.get(t.User)
	if !t.Issued.Truncate(time.Second).After(u.Revoked) || t.Project.ID != "" && len(t.Roles) == 0 {
		return nil, false
	}
	return t, true
}

// tokenRoles are those that the user holds now. A credential passes on only the ones that it names,
// and not those that they imply.
func (s *state) tokenRoles(t *token) []named {
	held := s.rolesOf(t.User, t.Project.ID)
	if a, ok := s.credentials.get(t.Credential); ok {
		held = slices.DeleteFunc(held, func(role named) bool { return !slices.Contains(a.Roles, role) })
	}
	return held
}

func (s *state) authenticate(c *call) bool {
	t, late := c.Context().Value(checkedToken{}).(*token)
	if !late {
		t, _ = s.validToken(c.Header.Get("X-Auth-Token"))
	}
	if t == nil {
		return false
	}
	c.token, c.project, c.admin = t, t.Project.ID, slices.Contains(t.Roles, adminRole)
	return true
}

func (s *state) subjectToken(c *call) (*token, error) {
	t, ok := s.validToken(c.Header.Get("X-Subject-Token"))
	if !ok {
		return nil, notFound("Failed to validate token")
	}
	return t, nil
}

func (s *state) showToken(c *call) (any, error) {
	t, err := s.subjectToken(c)
	if err != nil {
		return nil, err
	}
	return s.tokenAnswer(c, t), nil
}

func (s *state) revokeToken(c *call) (any, error) {
	t, err := s.subjectToken(c)
	if err != nil {
		return nil, err
	}
	s.tokens.delete(t.ID)
	return nil, nil
}

func (s *state) tokenAnswer(c *call, t *token) object {
	c.header.Set("X-Subject-Token", t.ID)
	u, _ := s.users.get(t.User)
	view := object{
		"methods": t.Methods, "audit_ids": []string{hexID(seedID(t.ID))[:22]},
		"issued_at": stamp(t.Issued, microsZ), "expires_at": stamp(t.Expires, microsZ),
		"user": object{"id": u.ID, "name": u.Name, "domain": defaultDomain, "password_expires_at": nil},
	}
	if t.Project.ID != "" {
		view["project"] = object{"id": t.Project.ID, "name": t.Project.Name, "domain": defaultDomain}
		view["is_domain"], view["roles"] = false, t.Roles
		if !c.query.Has("nocatalog") {
			view["catalog"] = s.catalog(c.origin, t.Project.ID)
		}
	}
	if cred, ok := s.credentials.get(t.Credential); ok {
		view[methodCredential] = object{"id": cred.ID, "name": cred.Name, "restricted": cred.restricted()}
	}
	return object{"token": view}
}
