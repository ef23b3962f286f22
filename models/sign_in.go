package models

import (
	"fmt"
	"time"

	"github.com/google/uuid"
)

// SignInLife is how long a browser stays signed in to a local account, and the most for any.
const SignInLife = 30 * 24 * time.Hour

// Events that end sign-ins. Their Actor is the person concerned.
const (
	EventSignedOut   = "user.signed_out"
	EventPasswordSet = "user.password_set"
)

// SignInMethod is how a person proved who they are.
type SignInMethod string

// The methods.
const (
	ByPassword SignInMethod = "password"
	ByLink     SignInMethod = "link"
	ByKeystone              = SignInMethod(Keystone)
	ByOIDC                  = SignInMethod(OIDC)
)

// Label is the method as it follows "with" in a sentence.
func (m SignInMethod) Label() string {
	if m == ByPassword || m == ByLink {
		return "a " + string(m)
	}
	return Provider(m).Label()
}

// SignIn is one browser's proof of who is using it.
type SignIn struct {
	ID         string
	UserID     string
	User       *User
	SecretHash string `json:"-"`
	Method     SignInMethod
	Address    string
	// Browser is a few words, such as "Firefox on Linux".
	Browser   string
	CreatedAt time.Time
	ExpiresAt time.Time
}

var errSignedOut = Errorf(CodeUnauthorized, "You are not signed in.")

// SignIn returns the sign-in that a cookie's secret opens, with its user.
func (r Reader) SignIn(secret string) (*SignIn, error) {
	return one[SignIn](r.unexpired(secret).Joins("User"), errSignedOut)
}

// SignInActor returns who a cookie's secret stands for, with the roles that they hold now.
func (r Reader) SignInActor(secret string) (Actor, error) {
	return actorOf(r.db.Where("users.id = (?)", r.unexpired(secret).Table("sign_ins").Select("user_id")), errSignedOut)
}

// SignOut ends a sign-in. One that is over already is no error.
func (tx *Tx) SignOut(secret string) error {
	signIn, err := tx.SignIn(secret)
	if CodeOf(err) == CodeUnauthorized {
		return nil
	} else if err != nil {
		return err
	}
	tx.Emit(Event{Type: EventSignedOut, Actor: signIn.User.Name, Message: "Signed out"})
	return tx.db.Delete(&SignIn{ID: signIn.ID}).Error
}

// SignIns lists a user's sign-ins that have not ended, newest first. The caller authorizes.
func (r Reader) SignIns(userID string, paging Paging) (Page[*SignIn], error) {
	return paged(r.db.Where("user_id = ? AND expires_at > ?", userID, r.Time()), paging, "id", true, func(s *SignIn) string { return s.ID })
}

// NameBrowser notes what a sign-in is used in, so that its owner can tell it from their others.
func (tx *Tx) NameBrowser(secret, browser string) error {
	return tx.unexpired(secret).Model(&SignIn{}).Update("browser", browser).Error
}

// EndSignIn ends one of the actor's own sign-ins. One that is over already is no error.
func (tx *Tx) EndSignIn(actor Actor, id string) error {
	if uuid.Validate(id) != nil {
		return Errorf(CodeNotFound, "You have no such sign-in.")
	}
	return tx.endSignIns(actor, "id = ?", id, "Ended a sign-in")
}

// EndOtherSignIns ends all of the actor's sign-ins but the one that has this secret.
func (tx *Tx) EndOtherSignIns(actor Actor, secret string) error {
	return tx.endSignIns(actor, "secret_hash <> ?", hashSecret(secret), "Ended all other sign-ins")
}

func (tx *Tx) endSignIns(actor Actor, condition, value, message string) error {
	ended := tx.db.Where("user_id = ?", actor.ID).Delete(&SignIn{}, condition, value)
	if ended.RowsAffected > 0 {
		tx.Emit(Event{Type: EventSignedOut, Actor: actor.Name, Message: message})
	}
	return ended.Error
}

// KeepSignInsBy ends every sign-in whose method is not among these, and so has been turned off.
func (tx *Tx) KeepSignInsBy(methods []SignInMethod) error {
	return tx.db.Delete(&SignIn{}, "method NOT IN ?", methods).Error
}

// startSignIn returns the secret for the cookie of a user who has proved who they are.
func (tx *Tx) startSignIn(user *User, method SignInMethod, address string, life time.Duration) (string, error) {
	// This locks the row, so a person who is being disabled gets no sign-in or has it ended.
	if enabled := tx.db.Model(user).Where("disabled_at IS NULL").Update("last_address", address); enabled.Error != nil {
		return "", enabled.Error
	} else if enabled.RowsAffected == 0 {
		return "", errDisabled
	}
	if err := tx.db.Delete(&SignIn{}, "user_id = ? AND expires_at <= ?", user.ID, tx.Now).Error; err != nil {
		return "", err
	}
	secret, hash := newSecret("")
	tx.Emit(Event{Type: "user.signed_in", Actor: user.Name, Message: fmt.Sprintf("Signed in with %s from %s", method.Label(), address)})
	return secret, tx.db.Create(&SignIn{
		ID: NewID(), UserID: user.ID, SecretHash: hash, Method: method, Address: address,
		CreatedAt: tx.Now, ExpiresAt: tx.Now.Add(life),
	}).Error
}
