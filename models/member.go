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
	eventMemberChanged = "member.changed"
)

// Membership is a person's role in a team.
type Membership struct {
	TeamID string `gorm:"primaryKey"`
	UserID string `gorm:"primaryKey"`
	// User is a name.
	User string `gorm:"->;column:name"`
	Role Role
	// LinkID is that of the [TeamLink] that the role follows, or empty if it was given by hand.
	LinkID    string
	CreatedAt time.Time
	// Link is that link's name.
	Link     string `gorm:"->"`
	Disabled bool   `gorm:"->"`
}

// Members lists a team's members, by name. The caller authorizes.
func (r Reader) Members(teamID string, paging Paging) (Page[*Membership], error) {
	return paged(r.memberships().Where("memberships.team_id = ?", teamID), paging, "users.name", false, func(m *Membership) string { return m.User })
}

// Owners maps the IDs of teams to the names of their owners who are not disabled, in order. The caller authorizes.
func (r Reader) Owners(teamIDs []string) (map[string][]string, error) {
	members, err := among[Membership](r.memberships().Where("memberships.role = ? AND disabled_at IS NULL", Owner).Order("users.name"),
		"memberships.team_id IN ?", teamIDs)
	owners := map[string][]string{}
	for _, member := range members {
		owners[member.TeamID] = append(owners[member.TeamID], member.User)
	}
	return owners, err
}

// SetMember gives a user a role in the team, whether or not they had one. It then follows no link. Only owners may.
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
	case err != nil || member.Role == role && member.LinkID == "":
		return member, err
	}
	message := fmt.Sprintf("Kept %s as %s, whatever becomes of %s", user.Name, role, member.Link)
	if member.Role != role {
		if err := tx.stepDown(actor, member); err != nil {
			return nil, err
		}
		message = fmt.Sprintf("Changed the role of %s from %s to %s", user.Name, member.Role, role)
	}
	tx.Emit(Event{Type: eventMemberChanged, TeamID: team.ID, Actor: actor.Name, Message: message})
	member.Role, member.LinkID, member.Link = role, "", ""
	return member, tx.saveByHand(member)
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
	return r.db.Select("memberships.*, users.name, disabled_at IS NOT NULL AS disabled, coalesce(team_links.name, '') AS link").
		Joins("JOIN users ON users.id = user_id").Joins("LEFT JOIN team_links ON team_links.id = link_id")
}

func (r Reader) member(team *Team, name string) (*Membership, error) {
	missing := Errorf(CodeNotFound, "%q is not a member of %s.", infra.Clip(name), team.Name)
	if !validUserName.MatchString(name) {
		return nil, missing
	}
	return one[Membership](r.memberships().Where("memberships.team_id = ? AND users.name = ?", team.ID, name), missing)
}

func (tx *Tx) addMember(team *Team, user *User, role Role, actor, message string) (*Membership, error) {
	member := &Membership{TeamID: team.ID, UserID: user.ID, User: user.Name, Role: role, CreatedAt: tx.Now, Disabled: user.Disabled()}
	tx.Emit(Event{Type: EventMemberAdded, TeamID: team.ID, Actor: actor, Message: message})
	return member, tx.saveByHand(member)
}

// saveByHand wins over whatever a sign-in, which takes no team's lock, has done to the row meanwhile.
func (tx *Tx) saveByHand(member *Membership) error {
	return tx.db.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "team_id"}, {Name: "user_id"}}, DoUpdates: clause.AssignmentColumns([]string{"role", "link_id"}),
	}).Create(member).Error
}

// stepDown prepares for a member to lose their role. Only an admin, who can always name another,
// may leave a team with no owner.
func (tx *Tx) stepDown(actor Actor, member *Membership) error {
	if member.Role != Owner {
		return nil
	}
	owners, err := tx.Owners([]string{member.TeamID})
	if err != nil {
		return err
	}
	if slices.Equal(owners[member.TeamID], []string{member.User}) && !actor.Admin {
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
	return one[Team](tx.db.Clauses(forChange).Where("id = ?", id), gorm.ErrRecordNotFound)
}

func checkRole(role Role) (faults Faults) {
	if !slices.Contains(Roles, role) {
		faults.Add("role", "must be viewer, member or owner")
	}
	return faults
}
