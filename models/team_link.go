package models

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// TeamLink gives a role in a team to the people of a Keystone project, or of an OpenID Connect group.
type TeamLink struct {
	ID       string
	TeamID   string
	Provider Provider
	// Source is the project's ID, which no later namesake has, or the group's name.
	Source string
	// Name is what to call it, such as "the project demo".
	Name      string
	Role      Role
	CreatedBy string
	CreatedAt time.Time
}

// LinkOrder asks for a link to either a project, by name or ID, or a group.
type LinkOrder struct {
	Project, Group string
	Role           Role
}

// TeamLinks lists a team's links, oldest first. The caller authorizes.
func (r Reader) TeamLinks(teamID string, paging Paging) (Page[*TeamLink], error) {
	return paged(r.db.Where("team_id = ?", teamID), paging, "id", false, func(l *TeamLink) string { return l.ID })
}

// LinkedSources returns those of a person's projects or groups that any team is linked to.
func (r Reader) LinkedSources(provider Provider, sources []string) ([]string, error) {
	return among[string](r.db.Model(&TeamLink{}).Distinct("source").Where("provider = ?", provider), "source IN ?", sources)
}

// LinkTeam makes a link, or changes its role. What that gives counts from each person's next sign-in,
// and what it takes counts at once. Only admins may.
func (tx *Tx) LinkTeam(actor Actor, team *Team, order LinkOrder) (*TeamLink, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	if err := tx.manage(actor, team); err != nil {
		return nil, err
	}
	link, err := tx.linkOf(order)
	if err != nil {
		return nil, err
	}
	link.ID, link.TeamID, link.CreatedBy, link.CreatedAt = NewID(), team.ID, actor.Name, tx.Now
	err = tx.db.Clauses(clause.Returning{}, clause.OnConflict{
		Columns: []clause.Column{{Name: "provider"}, {Name: "source"}, {Name: "team_id"}}, DoUpdates: clause.AssignmentColumns([]string{"role", "name"}),
	}).Create(link).Error
	if err != nil {
		return nil, err
	}
	tx.Emit(Event{Type: "team.linked", TeamID: team.ID, Actor: actor.Name, Message: fmt.Sprintf("Linked %s, with the role %s", link.Name, link.Role)})
	return link, tx.capFollowers(actor, link, link.Role)
}

// UnlinkTeam deletes a link, and the memberships that follow it. Only admins may.
func (tx *Tx) UnlinkTeam(actor Actor, team *Team, id string) error {
	if err := actor.MustBeAdmin(); err != nil {
		return err
	}
	if err := tx.manage(actor, team); err != nil {
		return err
	}
	missing := Errorf(CodeNotFound, "The team has no such link.")
	if uuid.Validate(id) != nil {
		return missing
	}
	link, err := one[TeamLink](tx.db.Where("team_id = ? AND id = ?", team.ID, id), missing)
	if err != nil {
		return err
	}
	// First, since it waits for the sign-ins that have read the link.
	if err := tx.db.Delete(link).Error; err != nil {
		return err
	}
	tx.Emit(Event{Type: "team.unlinked", TeamID: team.ID, Actor: actor.Name, Message: "Unlinked " + link.Name})
	return tx.capFollowers(actor, link, "")
}

func (r Reader) linkOf(order LinkOrder) (*TeamLink, error) {
	link, faults := &TeamLink{Role: order.Role}, checkRole(order.Role)
	project, group := strings.TrimSpace(order.Project), strings.TrimSpace(order.Group)
	switch {
	case project != "" && group != "":
		faults.Add("group", "cannot be given together with a project: make a link for each")
	case group != "":
		if err := spec.CheckText(group, 255); err != nil {
			faults.Add("group", "%v", err)
		}
		link.Provider, link.Source, link.Name = OIDC, group, "the group "+group
	case project != "":
		found, err := r.findProject(project, &faults)
		if err != nil {
			return nil, err
		}
		link.Provider, link.Source, link.Name = Keystone, found.ID, "the project "+found.Name
	default:
		faults.Add("project", "is required, unless a group is given")
	}
	return link, faults.Err()
}
