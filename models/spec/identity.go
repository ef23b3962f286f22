package spec

import (
	"slices"
	"strings"
	"time"
)

// MaxCredentials bounds those of an identity that work at one time.
const MaxCredentials = 20

const (
	maxRoles       = 20
	defaultOverlap = time.Hour
	longestPeriod  = 3650 * day
)

// Identity is a project of its own in the cloud, with a user and credentials for it.
type Identity struct {
	Roles           []string `json:"roles,omitempty" doc:"From the operator's list; member unless set. Removing one revokes the credentials"`
	Quota           Amounts  `json:"quota,omitempty" doc:"Any of servers, vcpus, ram_gb, volume_gb and public_ips; the operator's defaults unless set"`
	RotateEvery     string   `json:"rotate_every,omitempty" example:"30d" doc:"How often a new credential is issued; never unless set"`
	RotationOverlap string   `json:"rotation_overlap,omitempty" example:"1h" doc:"How long a credential still works once a newer one is handed out. Unless set: 1h, or rotate_every if that is shorter"`
}

// Kind implements Spec.
func (*Identity) Kind() Kind { return KindIdentity }

// Links implements Spec.
func (*Identity) Links() []Link { return nil }

// Every is the time between rotations, or 0 for none.
func (i *Identity) Every() time.Duration {
	every, _ := ParseDuration(i.RotateEvery)
	return every
}

// Overlap is how long a credential still works once a newer one is handed out.
func (i *Identity) Overlap() time.Duration {
	if overlap, err := ParseDuration(i.RotationOverlap); err == nil {
		return overlap
	}
	if every := i.Every(); every > 0 {
		return min(every, defaultOverlap)
	}
	return defaultOverlap
}

// Validate implements Spec.
func (i *Identity) Validate(report Report) {
	i.validateRoles(report)
	i.Quota.Validate(QuotaKeys, report.within("quota"))
	period(report, "rotate_every", &i.RotateEvery)
	period(report, "rotation_overlap", &i.RotationOverlap)
	if most := MaxCredentials - 2; i.Every() > 0 && i.Overlap()/time.Duration(most) > i.Every() {
		report("rotation_overlap", "must be at most %d times rotate_every, as no more than %d credentials work at one time", most, MaxCredentials)
	}
}

func (i *Identity) validateRoles(report Report) {
	if len(i.Roles) > maxRoles {
		report("roles", "has %d entries; the most is %d", len(i.Roles), maxRoles)
		return
	}
	for n := range i.Roles {
		cloudName(report, indexed("roles", n), &i.Roles[n], true)
		if strings.EqualFold(i.Roles[n], "admin") {
			report(indexed("roles", n), "admin cannot be given: in OpenStack, the admin of one project is an admin of the whole cloud")
		} else if slices.Contains(i.Roles[:n], i.Roles[n]) {
			report(indexed("roles", n), "is listed twice")
		}
	}
}

func period(report Report, field string, text *string) {
	if *text = strings.TrimSpace(*text); *text == "" {
		return
	}
	if duration, err := ParseDuration(*text); err != nil {
		report(field, "%v", err)
	} else if duration < time.Second || duration > longestPeriod {
		report(field, "must be between 1s and 3650d")
	}
}
