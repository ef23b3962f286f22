package models

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
)

// Events that change who may see a team.
const (
	EventMemberAdded   = "member.added"
	EventMemberRemoved = "member.removed"
)

// Membership is a person's role in a team.
type Membership struct {
	TeamID string `gorm:"primaryKey"`
	UserID string `gorm:"primaryKey"`
	// User is a name.
	User      string `gorm:"->;column:name"`
	Role      Role
	CreatedAt time.Time
}

// Members lists a team's members, by name. The caller authorizes.
func (r Reader) Members(teamID string, paging Paging) (Page[*Membership], error) {
	return paged(r.memberships().Where("team_id = ?", teamID), paging, "users.name", false, func(m *Membership) string { return m.User })
}

// Owners maps the IDs of teams to their owners' names, in order. The caller authorizes.
func (r Reader) Owners(teamIDs []string) (map[string][]string, error) {
	members, err := among[Membership](r.memberships().Where("role = ?", Owner).Order("users.name"), "team_id IN ?", teamIDs)
	owners := map[string][]string{}
	for _, member := range members {
		owners[member.TeamID] = append(owners[member.TeamID], member.User)
	}
	return owners, err
}

// SetMember gives a user a role in the team, whether or not they had one. Only owners may.
func (tx *Tx) SetMember(actor Actor, team *Team, userName string, role Role) (*Membership, error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, err
	}
	if err := checkRole(role).Err(); err != nil {
		return nil, err
	}
	user, err := tx.User(userName)
	if err != nil {
		return nil, err
	}
	member, err := tx.member(team, user.Name)
	switch {
	case CodeOf(err) == CodeNotFound:
		return tx.addMember(team, user, role, actor.Name, fmt.Sprintf("Added %s as %s", user.Name, role))
	case err != nil || member.Role == role:
		return member, err
	}
	if err := tx.stepDown(actor, member); err != nil {
		return nil, err
	}
	tx.Emit(Event{
		Type: "member.changed", TeamID: team.ID, Actor: actor.Name,
		Message: fmt.Sprintf("Changed the role of %s from %s to %s", user.Name, member.Role, role),
	})
	return member, tx.db.Model(member).Update("role", role).Error
}

// RemoveMember takes a user out of the team. Their resources and tokens stay. Only owners may.
func (tx *Tx) RemoveMember(actor Actor, team *Team, userName string) error {
	if err := tx.manage(actor, team); err != nil {
		return err
	}
	member, err := tx.member(team, foldName(userName))
	if err != nil {
		return err
	}
	if err := tx.stepDown(actor, member); err != nil {
		return err
	}
	tx.Emit(Event{Type: EventMemberRemoved, TeamID: team.ID, Actor: actor.Name, Message: "Removed " + member.User + " from the team"})
	return tx.db.Delete(member).Error
}

func (r Reader) memberships() *gorm.DB {
	return r.db.Select("memberships.*, users.name").Joins("JOIN users ON users.id = user_id")
}

func (r Reader) member(team *Team, name string) (*Membership, error) {
	missing := Errorf(CodeNotFound, "%q is not a member of %s.", infra.Clip(name), team.Name)
	if !validUserName.MatchString(name) {
		return nil, missing
	}
	return one[Membership](r.memberships().Where("team_id = ? AND users.name = ?", team.ID, name), missing)
}

func (tx *Tx) addMember(team *Team, user *User, role Role, actor, message string) (*Membership, error) {
	member := &Membership{TeamID: team.ID, UserID: user.ID, User: user.Name, Role: role, CreatedAt: tx.Now}
	tx.Emit(Event{Type: EventMemberAdded, TeamID: team.ID, Actor: actor, Message: message})
	return member, tx.db.Create(member).Error
}

// stepDown prepares for a member to lose their role. Only an admin, who can always name another,
// may leave a team with no owner.
func (tx *Tx) stepDown(actor Actor, member *Membership) error {
	if member.Role != Owner {
		return nil
	}
	var owners int64
	if err := tx.db.Model(&Membership{}).Where("team_id = ? AND role = ?", member.TeamID, Owner).Count(&owners).Error; err != nil {
		return err
	}
	if owners == 1 && !actor.Admin {
		return Errorf(CodeConflict, "%s is the team's only owner. Make someone else an owner first.", member.User)
	}
	return tx.voidInvitations(member.TeamID, member.UserID)
}

// manage refuses all but the team's owners, and makes them take turns.
func (tx *Tx) manage(actor Actor, team *Team) error {
	if err := actor.must(team.ID, Owner, Errorf(CodeNotFound, "There is no such team, or you are not in it.")); err != nil {
		return err
	}
	_, err := tx.lockTeam(team.ID)
	return err
}

func (tx *Tx) lockTeam(id string) (*Team, error) {
	return one[Team](tx.db.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Where("id = ?", id), gorm.ErrRecordNotFound)
}

func checkRole(role Role) (faults Faults) {
	if !slices.Contains(Roles, role) {
		faults.Add("role", "must be viewer, member or owner")
	}
	return faults
}
