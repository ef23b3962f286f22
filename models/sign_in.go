package models

import (
	"fmt"
	"time"
)

// SignInLife is how long a browser stays signed in.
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
)

// SignIn is one browser's proof of who is using it.
type SignIn struct {
	ID         string
	UserID     string
	User       *User
	SecretHash string `json:"-"`
	Method     SignInMethod
	Address    string
	CreatedAt  time.Time
	ExpiresAt  time.Time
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

// startSignIn returns the secret for the cookie of a user who has proved who they are.
func (tx *Tx) startSignIn(user *User, method SignInMethod, address string) (string, error) {
	if err := tx.db.Model(user).Update("last_address", address).Error; err != nil {
		return "", err
	}
	if err := tx.db.Delete(&SignIn{}, "user_id = ? AND expires_at <= ?", user.ID, tx.Now).Error; err != nil {
		return "", err
	}
	secret, hash := newSecret("")
	tx.Emit(Event{Type: "user.signed_in", Actor: user.Name, Message: fmt.Sprintf("Signed in with a %s from %s", method, address)})
	return secret, tx.db.Create(&SignIn{
		ID: NewID(), UserID: user.ID, SecretHash: hash, Method: method, Address: address,
		CreatedAt: tx.Now, ExpiresAt: tx.Now.Add(SignInLife),
	}).Error
}
