package spec

import (
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// defaultIdentityRoles is the allow-list of an operator who sets none.
var defaultIdentityRoles = []string{"member", "reader", "load-balancer_member"}

// Policy is what the operator lets specs ask for.
type Policy struct {
	// IdentityRoles are the roles that an identity may have; nil is member, reader and load-balancer_member.
	IdentityRoles []string
	// IdentityQuota is an identity's quota where it names none, and the most that a member may ask
	// for. For a key that it leaves out, the cloud's default is both.
	IdentityQuota Amounts
	VLANs         []infra.VLANRange
	// DNSZones are where hosts may be, spelt as by ParseHost.
	DNSZones []string
}

// AllowedRoles is never empty.
func (p Policy) AllowedRoles() []string {
	if len(p.IdentityRoles) == 0 {
		return defaultIdentityRoles
	}
	return p.IdentityRoles
}

// WorkingRole is the role that it takes to make things in a project.
func (p Policy) WorkingRole() string {
	allowed := p.AllowedRoles()
	return allowed[max(0, slices.Index(allowed, "member"))]
}

// RolesOf returns the identity's roles: the working one, if it names none.
func (p Policy) RolesOf(identity *Identity) []string {
	if len(identity.Roles) == 0 {
		return []string{p.WorkingRole()}
	}
	return identity.Roles
}

// Workable reports whether things can be made in the identity's project.
func (p Policy) Workable(identity *Identity) bool {
	return slices.Contains(p.RolesOf(identity), p.WorkingRole())
}

// Ceiling is the most of a key that a member may ask for, or -1 for any amount. It is not known
// until the cloud's default has been read.
func (p Policy) Ceiling(key string, inventory *infra.Inventory) (most int, known bool) {
	if most, known = p.IdentityQuota[key]; !known && inventory != nil {
		most, known = inventory.DefaultQuota[key]
	}
	return most, known
}
