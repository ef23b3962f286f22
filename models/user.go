package models

import (
	"regexp"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
)

// FirstAdmin is the user that the first start makes.
const FirstAdmin = "admin"

// A user's name has no colon, so that it cannot pass for a token's.
var validUserName = regexp.MustCompile(`^[a-z0-9][a-z0-9._@+-]{0,62}$`)

// User is a person.
type User struct {
	ID    string
	Name  string
	Admin bool
	// Email is where their mail goes, if anywhere. It never tells who someone is.
	Email string
	// PasswordHash is empty for someone who has only ever come in by a link.
	PasswordHash string `json:"-"`
	// LastAddress is where they last signed in from.
	LastAddress string
	// Provider is empty for a local account. Any other is found by its Issuer and Subject, and by nothing else.
	Provider        Provider
	Issuer, Subject string
	// KnownAs is what the provider called them last.
	KnownAs string
	// GroupAdmin is set while they are an admin only through a group at the provider.
	GroupAdmin bool
	DisabledAt *time.Time
	CreatedAt  time.Time
}

// Disabled reports whether an admin has shut the user out.
func (u *User) Disabled() bool { return u.DisabledAt != nil }

// HasPassword reports whether the user can sign in without a link.
func (u *User) HasPassword() bool { return u.PasswordHash != "" }

// CreateUser makes a user with no password and no team. The caller authorizes.
func (tx *Tx) CreateUser(name string, admin bool) (*User, error) {
	user := &User{ID: NewID(), Name: foldName(name), Admin: admin, CreatedAt: tx.Now}
	if err := checkUserName(user.Name).Err(); err != nil {
		return nil, err
	}
	result := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(user)
	if result.Error != nil {
		return nil, result.Error
	}
	if result.RowsAffected == 0 {
		return nil, Invalid("name", "is taken; choose another, or sign in if it is yours")
	}
	tx.Emit(Event{Type: "user.created", Message: "Made the account " + user.Name})
	return user, nil
}

// User returns the named user.
func (r Reader) User(name string) (*User, error) {
	missing := Errorf(CodeNotFound, "Nobody named %q has an account here. People get one at their first sign-in, or by accepting an invitation.", infra.Clip(name))
	if name = foldName(name); !validUserName.MatchString(name) {
		return nil, missing
	}
	return one[User](r.db.Where("name = ?", name), missing)
}

// Users lists, by name, everyone who has the text in their name or their e-mail address. Only admins may.
func (r Reader) Users(actor Actor, text string, paging Paging) (Page[*User], error) {
	if err := actor.MustBeAdmin(); err != nil {
		return Page[*User]{}, err
	}
	query := r.db
	if text = foldName(text); text != "" {
		query = query.Where(holding("lower(name || ' ' || email)", text))
	}
	return paged(query, paging, "name", false, func(u *User) string { return u.Name })
}

// UserActor returns the named user with the roles that they hold now.
func (r Reader) UserActor(name string) (Actor, error) {
	return actorOf(r.db.Where("users.name = ?", name), Errorf(CodeUnauthorized, "There is no user named %q.", name))
}

// actorOf reads the user that a condition selects, and their roles, in one query.
func actorOf(user *gorm.DB, missing error) (Actor, error) {
	type grant struct {
		ID, Name, TeamID string
		Admin            bool
		Role             Role
	}
	grants, err := all[grant](user.Table("users").Select("id, name, admin, team_id, role").
		Joins("LEFT JOIN memberships ON memberships.user_id = users.id"))
	if err != nil {
		return Actor{}, err
	}
	if len(grants) == 0 {
		return Actor{}, missing
	}
	actor := Actor{ID: grants[0].ID, Name: grants[0].Name, Admin: grants[0].Admin, Roles: map[string]Role{}}
	for _, g := range grants {
		if g.TeamID != "" {
			actor.Roles[g.TeamID] = g.Role
		}
	}
	return actor, nil
}

// lockUser makes changes to what a person may do take turns. It belongs after any team's lock.
func (tx *Tx) lockUser(id string) (*User, error) {
	return one[User](tx.db.Clauses(forChange).Where("id = ?", id), gorm.ErrRecordNotFound)
}

// foldName forgives the capital and the space that a phone adds.
func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func checkUserName(name string) (faults Faults) {
	switch {
	case name == "":
		faults.Add("name", "is required")
	case name == System.Name:
		faults.Add("name", "is what Slipway calls itself; choose another")
	case !validUserName.MatchString(name):
		faults.Add("name", "must start with a letter or a digit, and hold at most 63 of a-z, 0-9 and the signs . _ - + @")
	}
	return faults
}
