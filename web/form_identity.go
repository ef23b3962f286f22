package web

import (
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

type identityForm struct{}

func (identityForm) purpose() string {
	return "A project of your own in the cloud, with a quota, and credentials for the openstack command and OpenTofu."
}

func (identityForm) service() infra.Service { return infra.Identity }

func (identityForm) suggest(e *editor) {
	if !e.Has("roles") {
		e.Set("roles", e.policy.WorkingRole())
	}
}

func (identityForm) fill(e *editor) {
	s := storedSpec[spec.Identity](e)
	e.Values["roles"] = e.policy.RolesOf(&s)
	e.setAmounts("quota.", s.Quota)
	e.Set("rotate_every", s.RotateEvery)
	e.Set("rotation_overlap", s.RotationOverlap)
}

func (identityForm) read(e *editor, d *draft) error {
	s := storedSpec[spec.Identity](e)
	// A spec that names no role stays so while the form shows just the one that it gets.
	if roles := inOrderOf(s.Roles, e.Values["roles"]); len(roles) == 0 {
		d.faults.Add(ownItem+"spec.roles", "Tick at least one role")
	} else if e.stored == nil || !slices.Equal(roles, e.policy.RolesOf(&s)) {
		s.Roles = roles
	}
	s.Quota = nil
	for key, amount := range e.amounts("quota.", spec.QuotaKeys, ownItem+"spec.", &d.faults) {
		if amount != nil && s.Quota == nil {
			s.Quota = spec.Amounts{}
		}
		if amount != nil {
			s.Quota[key] = *amount
		}
	}
	s.RotateEvery, s.RotationOverlap = e.Get("rotate_every"), e.Get("rotation_overlap")
	d.items[0].Spec = &s
	return nil
}

// identityObstacle says why the form will be refused whatever is typed, if it will.
func (e *editor) identityObstacle() string {
	if e.stored != nil {
		return ""
	}
	if err := e.special.NoIdentities; err != nil {
		return sentence("", err.Error())
	}
	return e.atLimit("identities")
}

func (e *editor) roleOptions() (options []option) {
	for _, role := range e.special.Roles {
		options = append(options, option{role, role})
	}
	return options
}

// quotaHint tells a quota's default, which is also its ceiling for a member.
func (e *editor) quotaHint(key string) (placeholder, hint string) {
	switch most, known := e.special.Ceiling[key]; {
	case !known:
		return "The cloud's default", ""
	case most < 0:
		return "No limit", ""
	case e.admin:
		return strconv.Itoa(most), "Members may ask for " + strconv.Itoa(most) + "; you, for more."
	default:
		return strconv.Itoa(most), "At most " + strconv.Itoa(most) + "."
	}
}

func (e *editor) quotaSummary() string {
	var parts []string
	for _, key := range spec.QuotaKeys {
		if amount := e.or("quota."+key, ""); amount != "" {
			parts = append(parts, amountLabels[key]+": "+amount)
		}
	}
	if len(parts) == 0 {
		return "The defaults"
	}
	return dotted(parts...)
}

func rotationSummary(every string) string {
	if every == "" {
		return "Only when asked"
	}
	return "Every " + every
}
