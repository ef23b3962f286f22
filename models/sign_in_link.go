package models

import "time"

// SignInLinkLife is how long a one-time sign-in link works.
const SignInLinkLife = 24 * time.Hour

type signInLink struct {
	SecretHash string `gorm:"primaryKey"`
	UserID     string
	User       *User
	CreatorID  string
	ExpiresAt  time.Time
}

var errNoLink = Errorf(CodeNotFound, "This sign-in link has been used or has expired. An admin can give you a new one.")

// SignInLinkRoute is the page that uses a one-time link. The secret is in the query, which request
// logs leave out.
func SignInLinkRoute(secret string) string { return "/sign-in/link?key=" + secret }

// CreateSignInLink returns the secret of a link that signs the user in once. Only admins may.
func (tx *Tx) CreateSignInLink(actor Actor, userName string) (string, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return "", err
	}
	user, err := tx.User(userName)
	switch {
	case err != nil:
		return "", err
	case user.Disabled():
		return "", Errorf(CodeConflict, "%s is disabled. Enable them first.", user.Name)
	case user.Provider != "": // a link would get round what the provider says of them
		return "", Errorf(CodeConflict, "%s signs in with %s, and only there can their password be reset.", user.Name, user.Provider.Label())
	case user.Admin && actor.ID != user.ID && actor.ID != System.ID: // one admin could pass for two
		return "", Errorf(CodeForbidden, "Only the operator can make a link for another admin, with `slipway sign-in-link %s`.", user.Name)
	}
	if _, err := tx.keeperFor(actor); err != nil {
		return "", err
	}
	if err := tx.db.Delete(&signInLink{}, "user_id = ? AND expires_at <= ?", user.ID, tx.Now).Error; err != nil {
		return "", err
	}
	secret, hash := newSecret("")
	tx.Emit(Event{Type: "user.link_created", Actor: actor.Name, Message: "Made a sign-in link for " + user.Name})
	return secret, tx.db.Create(&signInLink{SecretHash: hash, UserID: user.ID, CreatorID: actor.ID, ExpiresAt: tx.Now.Add(SignInLinkLife)}).Error
}

// SignInLinkUser returns whom a link would sign in. It does not use it up.
func (r Reader) SignInLinkUser(link string) (*User, error) {
	found, err := one[signInLink](r.unexpired(link).Joins("User"), errNoLink)
	if err != nil {
		return nil, err
	}
	return found.User, nil
}

// SignInWithLink uses up a link, and with it the user's others, which may lie in old logs. It
// returns the secret of the new sign-in.
func (tx *Tx) SignInWithLink(link, address string) (string, error) {
	user, err := tx.SignInLinkUser(link)
	if err != nil {
		return "", err
	}
	// This locks the user's row, so two of their links cannot each wait for the other.
	secret, err := tx.startSignIn(user, ByLink, address, SignInLife)
	if err != nil {
		return "", err
	}
	if err := tx.spend(&signInLink{SecretHash: hashSecret(link)}, errNoLink); err != nil {
		return "", err
	}
	return secret, tx.voidSignInLinks(user)
}

func (tx *Tx) voidSignInLinks(user *User) error {
	return tx.db.Delete(&signInLink{}, "user_id = ?", user.ID).Error
}

// voidLinksBy keeps a former admin from coming back as someone for whom they made a link.
func (tx *Tx) voidLinksBy(creator *User) error {
	return tx.db.Delete(&signInLink{}, "creator_id = ?", creator.ID).Error
}
