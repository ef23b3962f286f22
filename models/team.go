package models

import (
	"time"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// DefaultTeam is the team that the first start makes.
const DefaultTeam = "default"

// Team owns resources. Every row, query and event is scoped to one.
type Team struct {
	ID   string
	Name string
	// Limits bounds what its resources add up to.
	Limits spec.Amounts `gorm:"serializer:json"`
	// Allowed is the clouds, regions, flavors and images that it may use.
	Allowed Allowed `gorm:"serializer:json"`
	// Approval says which of its requests wait for an admin.
	Approval ApprovalRule `gorm:"serializer:json"`
	Leases   LeaseRule    `gorm:"embedded;embeddedPrefix:lease_"`
	// Identity names the identity whose project its new resources go in, unless they say.
	Identity  string
	CreatedAt time.Time
}

// CreateTeam makes a team. Only admins may.
func (tx *Tx) CreateTeam(actor Actor, name string) (*Team, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	if err := spec.CheckName(name); err != nil {
		return nil, Invalid("name", "%v", err)
	}
	team := &Team{ID: NewID(), Name: name, CreatedAt: tx.Now}
	if name != DefaultTeam {
		team.Limits = spec.Amounts{"identities": 0, "vlans": 0} // these reach beyond the portal's project
	}
	result := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(team)
	if result.Error != nil {
		return nil, result.Error
	}
	if result.RowsAffected == 0 {
		return nil, Errorf(CodeConflict, "There is already a team named %q.", name)
	}
	tx.Emit(Event{Type: "team.created", TeamID: team.ID, Actor: actor.Name, Message: "Made the team " + name})
	return team, nil
}

// Team returns the named team if the actor has at least this role in it. To an outsider, it is
// as if the team did not exist.
func (r Reader) Team(actor Actor, name string, role Role) (*Team, error) {
	missing := Errorf(CodeNotFound, "There is no team named %q, or you are not in it.", infra.Clip(name))
	team, err := one[Team](r.db.Where("name = ?", name), missing)
	if err != nil {
		return nil, err
	}
	if err := actor.must(team.ID, role, missing); err != nil {
		return nil, err
	}
	return team, nil
}

// Teams lists the teams that the actor can see, by name.
func (r Reader) Teams(actor Actor, paging Paging) (Page[*Team], error) {
	query := r.db
	if !actor.Admin {
		query = query.Where("id IN ?", actor.TeamIDs())
	}
	return paged(query, paging, "name", false, func(t *Team) string { return t.Name })
}

// TeamNames maps the IDs of teams to their names.
func (r Reader) TeamNames(ids []string) (map[string]string, error) {
	teams, err := among[Team](r.db, "id IN ?", ids)
	names := make(map[string]string, len(teams))
	for _, team := range teams {
		names[team.ID] = team.Name
	}
	return names, err
}
