package models

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// TeamChange is what an admin changes of a team. What it leaves out stays.
type TeamChange struct {
	// Limits has nil for a limit that is removed.
	Limits map[string]*int
	// Allowed has nil for a list that is removed.
	Allowed  Allowed
	Approval ApprovalChange
	// Identity is the new default identity, or "" for none.
	Identity *string
	Leases   LeaseChange
}

// ChangeTeam belongs in WriteTeam, so that the identity cannot go meanwhile. A limit may be set below
// what the team has: that takes nothing away.
func (tx *Tx) ChangeTeam(actor Actor, name string, change TeamChange, policy spec.Policy) (*Team, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	team, err := tx.Team(actor, name, Owner)
	if err != nil {
		return nil, err
	}
	clouds, err := tx.Clouds()
	if err != nil {
		return nil, err
	}
	var faults Faults
	done := slices.Concat(team.setLimits(change.Limits, &faults), team.setAllowed(change.Allowed, clouds, &faults), team.setApproval(change.Approval, &faults))
	if change.Identity != nil && *change.Identity != team.Identity {
		if team.Identity = *change.Identity; team.Identity != "" {
			if err := tx.checkDefault(team, policy, &faults); err != nil {
				return nil, err
			}
		}
		done = append(done, "default identity "+cmp.Or(team.Identity, "unset"))
	}
	leases, err := tx.setLeases(team, change.Leases, &faults)
	if done = append(done, leases...); err != nil {
		return nil, err
	}
	if err := faults.Err(); err != nil || len(done) == 0 {
		return team, err
	}
	tx.Emit(Event{Type: "team.changed", TeamID: team.ID, Actor: actor.Name, Message: "Changed the team " + name + ": " + strings.Join(done, ", ")})
	return team, tx.db.Select("limits", "allowed", "approval", "identity").Updates(team).Error
}

// setLimits returns a few words for each limit that has changed.
func (t *Team) setLimits(limits map[string]*int, faults *Faults) (done []string) {
	named, now := spec.Amounts{}, spec.Amounts{}
	maps.Copy(now, t.Limits)
	for _, key := range slices.Sorted(maps.Keys(limits)) {
		was, limited := now[key]
		switch named[key] = *cmp.Or(limits[key], new(0)); {
		case limits[key] == nil && limited:
			delete(now, key)
			done = append(done, "no limit on "+key)
		case limits[key] != nil && (!limited || was != named[key]):
			now[key] = named[key]
			done = append(done, fmt.Sprintf("%s limited to %d", key, now[key]))
		}
	}
	named.Validate(spec.LimitKeys, func(key, format string, args ...any) { faults.Add("limits."+key, format, args...) })
	t.Limits = now
	return done
}

func (tx *Tx) checkDefault(team *Team, policy spec.Policy, faults *Faults) error {
	resource, err := tx.Resource(team.ID, team.Identity)
	if CodeOf(err) == CodeResourceNotFound {
		names, err := tx.ResourceNames(team.ID, spec.KindIdentity)
		faults.Add("identity", "the team has no identity named %q%s", infra.Clip(team.Identity), infra.Suggest(team.Identity, names))
		return err
	} else if err != nil {
		return err
	}
	switch identity, ok := resource.Spec.(*spec.Identity); {
	case !ok:
		faults.Add("identity", "%s is not an identity", resource.Name)
	case resource.Doomed:
		faults.Add("identity", "%s is being deleted", resource.Name)
	case !policy.Workable(identity):
		faults.Add("identity", "nothing can be made in %s, which lacks the role %s", resource.Name, policy.WorkingRole())
	}
	return nil
}

// unsetDefault keeps a team from pointing at an identity that is gone.
func (tx *Tx) unsetDefault(gone *Resource) error {
	if gone.Kind != spec.KindIdentity {
		return nil
	}
	result := tx.db.Model(&Team{}).Where("id = ? AND identity = ?", gone.TeamID, gone.Name).Update("identity", "")
	if result.RowsAffected > 0 {
		tx.Emit(Event{Type: "team.changed", TeamID: gone.TeamID, Message: fmt.Sprintf(
			"The default identity %s is gone, so new resources go in the portal's own project", gone.Name)})
	}
	return result.Error
}
