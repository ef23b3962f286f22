package openstack

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// ErrNoAdmin means that Slipway's account can make no projects and no VLANs.
var ErrNoAdmin = errors.New("Slipway's account lacks the role admin") //nolint:staticcheck // a name

// Roles returns the names of the cloud's roles, sorted, or else ErrNoAdmin.
func (c *Cloud) Roles(ctx context.Context) (names []string, err error) {
	login, err := c.Login(ctx)
	if err == nil && !login.Admin() {
		err = ErrNoAdmin
	}
	if err != nil {
		return nil, err
	}
	r, err := c.Region(ctx, "")
	if err != nil {
		return nil, err
	}
	roles, err := list[entity](ctx, r, infra.Identity, "roles", "roles", nil)
	if err != nil && Classify(err).Status == http.StatusForbidden {
		err = errors.Join(ErrNoAdmin, err) // it has the role, and the cloud's policy wants more
	}
	for _, role := range roles {
		names = append(names, role.Name)
	}
	slices.Sort(names)
	return names, err
}

// Admin reports whether the login has the role that the services' default policies let do anything.
func (l Login) Admin() bool {
	return slices.ContainsFunc(l.Roles, func(role string) bool { return strings.EqualFold(role, "admin") })
}
