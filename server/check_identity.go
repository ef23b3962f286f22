package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// administration reports on what takes an admin of the cloud. Lacking it fails no check: most
// accounts do, and all else works.
func (r *checkReport) administration(ctx context.Context, cloud *openstack.Cloud, login openstack.Login) {
	roles, err := cloud.Roles(ctx)
	var barred string
	switch {
	case errors.Is(err, openstack.ErrNoAdmin) && login.Admin():
		barred = fmt.Sprintf("no: %s has the role admin, and Keystone's policy still refuses to list roles: %v", login.UserName, openstack.Classify(err))
	case errors.Is(err, openstack.ErrNoAdmin):
		barred = fmt.Sprintf("no: %s lacks the role admin in the project %s", login.UserName, login.ProjectName)
	case err != nil:
		barred = fmt.Sprintf("unknown: %v", openstack.Classify(err))
	}
	r.row("Identities", cmp.Or(barred, identityVerdict(r.policy, roles)))
	r.row("VLANs", vlanVerdict(r.policy, login, barred))
	r.row("Catalog entries", cmp.Or(barred, "yes"))
}

func identityVerdict(policy spec.Policy, roles []string) string {
	var has, lacks []string
	for _, role := range policy.AllowedRoles() {
		if slices.Contains(roles, role) {
			has = append(has, role)
		} else {
			lacks = append(lacks, role)
		}
	}
	verdict := "yes, with the roles " + strings.Join(has, ", ")
	switch {
	case len(has) == 0:
		return "no: the cloud has none of the roles of --identity-roles (" + strings.Join(lacks, ", ") + "); it has " + joinOr(roles, "none")
	case !slices.Contains(has, policy.WorkingRole()):
		verdict += ", but nothing can be made in one without " + policy.WorkingRole()
	}
	if len(lacks) > 0 {
		verdict += "; of --identity-roles, the cloud lacks " + strings.Join(lacks, ", ")
	}
	return verdict
}

// No API lists Neutron's physical networks, so a range is taken on trust.
func vlanVerdict(policy spec.Policy, login openstack.Login, barred string) string {
	var ranges []string
	for _, r := range policy.VLANs {
		ranges = append(ranges, r.String())
	}
	switch {
	case !slices.ContainsFunc(login.Regions, func(region string) bool { return login.Has(region, infra.Networking) }):
		return "no: there is no Neutron"
	case len(ranges) == 0 && strings.HasPrefix(barred, "no:"):
		return barred + ", and no --vlan-range is set"
	case len(ranges) == 0:
		return "no: no --vlan-range is set"
	default:
		return cmp.Or(barred, "yes, from "+strings.Join(ranges, ", "))
	}
}
