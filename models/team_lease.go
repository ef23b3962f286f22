package models

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// usualExtension is what one click adds in a team with no rule.
const usualExtension = 7 * 24 * time.Hour

// LeaseRule is a team's say on the leases of spec.LeasedKinds. A duration of 0 is none.
type LeaseRule struct {
	Default time.Duration
	// Max is how far ahead a lease may end, whenever it is set or extended.
	Max time.Duration
}

// Usual is the lease of a new resource that asks for none.
func (rule LeaseRule) Usual(kind spec.Kind) time.Duration {
	if !kind.Leased() {
		return 0
	}
	return cmp.Or(rule.Default, rule.Max)
}

// Bounds reports whether the kind is held to a maximum.
func (rule LeaseRule) Bounds(kind spec.Kind) bool { return rule.Max > 0 && kind.Leased() }

// Extended is the end that one click gives a resource that has one. At the maximum, it gains nothing.
func (rule LeaseRule) Extended(r *Resource, now time.Time) time.Time {
	end := now.Add(max(0, r.Lease.ExpiresAt.Sub(now)) + cmp.Or(rule.Default, rule.Max, usualExtension))
	most := now.Add(spec.LongestLease)
	if rule.Bounds(r.Kind) {
		most = now.Add(rule.Max)
	}
	if end.After(most) {
		return most
	}
	return end
}

// LeaseChange is what an admin changes of a LeaseRule, as it was typed: nil stays, and "" is none.
type LeaseChange struct {
	Default, Max *string
	// Shorten brings the leases that exist within the maximum.
	Shorten bool
}

// setLeases stores the change, unless it has faults, and returns a few words for each part of it.
func (tx *Tx) setLeases(team *Team, change LeaseChange, faults *Faults) (done []string, err error) {
	set := func(field, what string, text *string, lease *time.Duration) {
		if text == nil {
			return
		}
		wanted, err := spec.ParseDuration(*text)
		switch {
		case err != nil && strings.TrimSpace(*text) != "":
			faults.Add(field, "%v", err)
		case wanted > spec.LongestLease:
			faults.Add(field, "must be at most %s", spec.FormatDuration(spec.LongestLease))
		case wanted != *lease:
			*lease, done = wanted, append(done, what+" lease "+cmp.Or(spec.FormatDuration(wanted), "unset"))
		}
	}
	rule := &team.Leases
	set("default_lease", "default", change.Default, &rule.Default)
	set("max_lease", "longest", change.Max, &rule.Max)
	if rule.Max > 0 && rule.Default > rule.Max {
		faults.Add("default_lease", "is %s, which is more than the maximum of %s: lower it too", spec.FormatDuration(rule.Default), spec.FormatDuration(rule.Max))
	}
	if change.Shorten && rule.Max == 0 {
		faults.Add("shorten_leases", "needs a maximum to shorten them to")
	}
	if len(*faults) > 0 || len(done) == 0 && !change.Shorten {
		return nil, nil
	}
	if change.Shorten {
		shortened := tx.overlong(team).Updates(map[string]any{
			"lease_expires_at": tx.Now.Add(rule.Max), "lease_granted_at": tx.Now, "lease_warned": false, "lease_due_at": tx.Now,
		})
		if shortened.Error != nil {
			return nil, shortened.Error
		}
		done = append(done, fmt.Sprintf("leases shortened: %d", shortened.RowsAffected))
	}
	return done, tx.db.Select("lease_default", "lease_max").Updates(team).Error
}

func (r Reader) overlong(team *Team) *gorm.DB {
	return r.resourcesOf(team.ID).Where("parent_id = '' AND kind IN ? AND lease_lock IS NULL", spec.LeasedKinds).
		Where("(lease_expires_at IS NULL OR lease_expires_at > ?)", r.Time().Add(team.Leases.Max))
}

// OverlongLeases counts the resources that outlast the team's maximum, which was set after them, unless they are locked.
func (r Reader) OverlongLeases(team *Team) (count int64, err error) {
	if team.Leases.Max > 0 {
		err = r.overlong(team).Count(&count).Error
	}
	return count, err
}
