package simcloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

var userOptions = []string{
	"ignore_change_password_upon_first_use", "ignore_password_expiry", "ignore_lockout_failure_attempts",
	"ignore_user_inactivity", "lock_password", "multi_factor_auth_enabled",
}

type user struct {
	named
	Description, DefaultProject string
	Email                       string
	Password                    digest
	Disabled                    bool
	Revoked                     time.Time // no token issued up to then is valid
	Options                     map[string]bool
}

func (u *user) key() string { return u.ID }

func (u *user) terms() []term {
	return []term{{"name", strings.ToLower(u.Name)}}
}

func (u *user) view(c *call) object {
	view := object{
		"id": u.ID, "name": u.Name, "domain_id": defaultDomain.ID, "enabled": !u.Disabled, "password_expires_at": nil,
		"options": dict(u.Options), "links": keystoneLinks(c, "/users/"+u.ID),
	}
	for field, value := range map[string]string{"description": u.Description, "default_project_id": u.DefaultProject, "email": u.Email} {
		if value != "" {
			view[field] = value
		}
	}
	return view
}

// userSettings is what both a create and an update may set.
type userSettings struct {
	Description    optional[string] `json:"description"`
	DefaultProject optional[string] `json:"default_project_id"`
	Email          optional[string] `json:"email"`
	Password       *string          `json:"password"`
	Enabled        *bool            `json:"enabled"`
}

func (in *userSettings) set(c *call, u *user) {
	in.Description.assign(&u.Description)
	in.DefaultProject.assign(&u.DefaultProject)
	in.Email.assign(&u.Email)
	if in.Password != nil {
		u.Password = c.digest(*in.Password)
	}
	if in.Enabled != nil {
		u.Disabled = !*in.Enabled
	}
}

func (s *state) createUser(c *call) (any, error) {
	const maxName = 255
	in, err := decode[struct {
		userSettings
		Name    string
		Domain  string `json:"domain_id"`
		Options map[string]bool
	}](c, "user")
	if err := cmp.Or(err, checkKeystoneName(in.Name, maxName), checkDomain(in.Domain, http.StatusNotFound)); err != nil {
		return nil, err
	}
	for option := range in.Options {
		if !slices.Contains(userOptions, option) {
			return nil, badRequest("Invalid input for field 'options': Additional properties are not allowed ('%s' was unexpected)", option)
		}
	}
	u := &user{named: named{hexID(uuid.NewString()), strings.TrimSpace(in.Name)}, Options: in.Options}
	if s.users.count("name", strings.ToLower(u.Name)) > 0 {
		return nil, conflict("Conflict occurred attempting to store user - Duplicate entry found with name %s at domain ID default.", u.Name)
	}
	in.set(c, u)
	s.users.put(u)
	return object{"user": u.view(c)}, nil
}

func (s *state) listUsers(c *call) (any, error) {
	views := mapped(s.users.sorted(), func(u *user) object { return u.view(c) })
	return keystoneList(c, "users", views, "name", "domain_id", "enabled"), nil
}

func (s *state) showUser(c *call) (any, error) {
	u, err := s.user(c.PathValue("user"))
	if err != nil {
		return nil, err
	}
	return object{"user": u.view(c)}, nil
}

func (s *state) updateUser(c *call) (any, error) {
	in, err := decode[userSettings](c, "user")
	u, missing := s.user(c.PathValue("user"))
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	in.set(c, u)
	if u.Disabled || in.Password != nil {
		u.Revoked = s.now
	}
	s.users.put(u)
	return object{"user": u.view(c)}, nil
}

// deleteUser leaves the user's key pairs in Nova.
func (s *state) deleteUser(c *call) (any, error) {
	u, err := s.user(c.PathValue("user"))
	if err != nil {
		return nil, err
	}
	s.grants.deleteWhere("user", u.ID)
	s.credentials.deleteWhere("user", u.ID)
	s.tokens.deleteWhere("user", u.ID)
	s.users.delete(u.ID)
	return nil, nil
}

func (s *state) user(id string) (*user, error) {
	u, ok := s.users.get(id)
	if !ok {
		return nil, notFound("Could not find user: %s.", id)
	}
	return u, nil
}
