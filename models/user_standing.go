package models

// Events that may take a person's rights in every team at once.
const (
	EventUserDisabled = "user.disabled"
	EventAdminChanged = "user.admin_changed"
)

var errDisabled = Errorf(CodeForbidden, "This account has been disabled. An admin of the portal can enable it again.")

// DisableUser ends a person's sign-ins, links and invitations, and stops the tokens and webhooks that they keep.
// Their memberships and resources stay. Only admins may.
func (tx *Tx) DisableUser(actor Actor, name string) (*User, error) {
	user, err := tx.judge(actor, name)
	if err != nil || user.Disabled() {
		return user, err
	}
	if err := tx.db.Model(user).Update("disabled_at", tx.Now).Error; err != nil {
		return nil, err
	}
	if err := tx.db.Delete(&SignIn{}, "user_id = ?", user.ID).Error; err != nil {
		return nil, err
	}
	if err := tx.voidSignInLinks(user); err != nil {
		return nil, err
	}
	if err := tx.voidLinksBy(user); err != nil {
		return nil, err
	}
	kept := tx.db.Model(&Token{}).Select("id").Where("keeper = ?", user.Name)
	if err := tx.db.Delete(&Invitation{}, "creator_id = ? OR creator_id IN (?)", user.ID, kept).Error; err != nil {
		return nil, err
	}
	tx.Emit(Event{Type: EventUserDisabled, Actor: actor.Name, Message: "Disabled " + user.Name})
	if err := tx.stopWebhooks(actor, user); err != nil {
		return nil, err
	}
	return user, tx.suspendTokens(actor, user)
}

// EnableUser lets a person sign in again. Their tokens and webhooks stay stopped. Only admins may.
func (tx *Tx) EnableUser(actor Actor, name string) (*User, error) {
	user, err := tx.judge(actor, name)
	if err != nil || !user.Disabled() {
		return user, err
	}
	user.DisabledAt = nil
	tx.Emit(Event{Type: "user.enabled", Actor: actor.Name, Message: "Enabled " + user.Name})
	return user, tx.db.Select("disabled_at").Updates(user).Error
}

// SetAdmin makes a person an admin whatever their groups, or ends that. Only admins may.
func (tx *Tx) SetAdmin(actor Actor, name string, admin bool) (*User, error) {
	user, err := tx.judge(actor, name)
	if err != nil || user.Admin == admin && !user.GroupAdmin {
		return user, err
	}
	user.GroupAdmin = false
	return user, tx.setAdmin(actor.Name, user, admin, "")
}

func (tx *Tx) setAdmin(actor string, user *User, admin bool, why string) error {
	message := "Made " + user.Name + " an admin"
	if user.Admin = admin; !admin {
		message = user.Name + " is no longer an admin"
		teams := tx.db.Model(&Membership{}).Select("team_id").Where("user_id = ? AND role = ?", user.ID, Owner)
		if err := tx.db.Delete(&Invitation{}, "creator_id = ? AND team_id NOT IN (?)", user.ID, teams).Error; err != nil {
			return err
		}
		if err := tx.voidLinksBy(user); err != nil {
			return err
		}
	} else if err := tx.voidSignInLinks(user); err != nil { // whoever made one could pass for a second admin
		return err
	}
	tx.Emit(Event{Type: EventAdminChanged, Actor: actor, Message: message + why})
	return tx.db.Select("admin", "group_admin").Updates(user).Error
}

// judge locks a user whose standing the actor may change.
func (tx *Tx) judge(actor Actor, name string) (*User, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	user, err := tx.User(name)
	if err == nil {
		err = actor.MayJudge(user)
	}
	if err != nil {
		return nil, err
	}
	return tx.lockUser(user.ID)
}

// MayJudge refuses an admin the accounts whose standing is not theirs to change.
func (a Actor) MayJudge(user *User) error {
	switch {
	case user.Name == FirstAdmin:
		return Errorf(CodeConflict, "The user admin is the operator's way back in, and always stays an enabled admin.")
	case user.ID == a.ID:
		return Errorf(CodeConflict, "Only another admin can change the standing of your own account.")
	}
	return nil
}
