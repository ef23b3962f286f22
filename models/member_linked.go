package models

import (
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// followLinks gives a user the best role that their voucher leads to in each team, and takes away what
// it no longer leads to. A membership that was given by hand stays as it is.
func (tx *Tx) followLinks(user *User, v *Voucher) error {
	due, err := tx.dueTo(user, v)
	if err != nil {
		return err
	}
	held, err := all[*Membership](tx.memberships().Where("user_id = ?", user.ID).Order("memberships.team_id"))
	if err != nil {
		return err
	}
	for _, member := range held {
		next := due[member.TeamID]
		delete(due, member.TeamID)
		if member.LinkID != "" {
			if err := tx.follow(System, member, next); err != nil {
				return err
			}
		}
	}
	for _, teamID := range slices.Sorted(maps.Keys(due)) {
		member := due[teamID]
		member.CreatedAt = tx.Now
		if added := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&member); added.Error != nil {
			return added.Error
		} else if added.RowsAffected > 0 {
			tx.Emit(Event{Type: EventMemberAdded, TeamID: teamID, Actor: user.Name, Message: fmt.Sprintf("Joined as %s, through %s", member.Role, member.Link)})
		}
	}
	return nil
}

// dueTo maps the IDs of teams to what their links give. The links cannot change until commit.
func (tx *Tx) dueTo(user *User, v *Voucher) (map[string]Membership, error) {
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(v.Reach)), func(source string) bool { return spec.CheckText(source, 255) != nil })
	shared := tx.db.Clauses(forShare).Where("provider = ?", v.Provider).Order("id")
	links, err := among[TeamLink](shared, "source IN ?", sources)
	due := map[string]Membership{}
	for _, link := range links {
		role := link.Role
		if most := v.Reach[link.Source]; most.below(role) {
			role = most
		}
		if due[link.TeamID].Role.below(role) {
			due[link.TeamID] = Membership{TeamID: link.TeamID, UserID: user.ID, Role: role, LinkID: link.ID, Link: link.Name}
		}
	}
	return due, err
}

// capFollowers lowers the memberships that follow a link to a role, or ends them if that is empty.
func (tx *Tx) capFollowers(actor Actor, link *TeamLink, most Role) error {
	members, err := all[*Membership](tx.memberships().Where("memberships.team_id = ? AND link_id = ?", link.TeamID, link.ID))
	if err != nil {
		return err
	}
	for _, member := range members {
		if member.Link = link.Name; most.below(member.Role) {
			if err := tx.follow(actor, member, Membership{Role: most, LinkID: link.ID, Link: link.Name}); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow changes a linked membership to the next, or ends it if that has no role. Unlike an owner, it
// may leave a team with no owner: nobody keeps a role for want of a successor.
func (tx *Tx) follow(actor Actor, member *Membership, next Membership) error {
	if member.Role == next.Role && member.LinkID == next.LinkID {
		return nil
	}
	event := Event{TeamID: member.TeamID, Actor: actor.Name}
	row := tx.db.Model(&Membership{}).Where("team_id = ? AND user_id = ? AND link_id = ?", member.TeamID, member.UserID, member.LinkID)
	if next.Role == "" {
		row = row.Delete(&Membership{})
		event.Type, event.Message = EventMemberRemoved, fmt.Sprintf("Removed %s, who was in the team through %s", member.User, member.Link)
	} else {
		row = row.Updates(map[string]any{"role": next.Role, "link_id": next.LinkID})
		event.Type, event.Message = eventMemberChanged, fmt.Sprintf("%s now has the role %s, through %s", member.User, next.Role, next.Link)
	}
	if row.Error != nil || row.RowsAffected == 0 { // an owner has just set it by hand
		return row.Error
	}
	tx.Emit(event)
	if next.Role == Owner {
		return nil
	}
	return tx.voidInvitations(member.TeamID, member.UserID)
}
