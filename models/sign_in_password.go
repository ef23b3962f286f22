package models

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models/password"
)

// resetWindow is how long someone who came in by a link may replace a forgotten password.
const resetWindow = time.Hour

// Login is what a person typed, and the network address that it came from.
type Login struct {
	Name, Password, Address string
}

var errWrongPassword = Errorf(CodeUnauthorized, "That name and password do not match.")

// SignInWithPassword returns the secret of a new sign-in. It treats an unknown name exactly as a
// wrong password. After too many of either, the error is a [*ThrottledError].
func (s *Store) SignInWithPassword(ctx context.Context, login Login) (secret string, err error) {
	user, err := s.Read(ctx).User(login.Name)
	if CodeOf(err) == CodeNotFound {
		user = &User{Name: foldName(login.Name)}
	} else if err != nil {
		return "", err
	}
	err = s.withPassword(ctx, user, login, errWrongPassword, func(tx *Tx) (err error) {
		secret, err = tx.startSignIn(user, ByPassword, login.Address, SignInLife)
		return err
	})
	return secret, err
}

// NeedsPassword reports whether setting a password takes the current one.
func (s *SignIn) NeedsPassword(now time.Time) bool {
	return s.User.HasPassword() && (s.Method != ByLink || now.Sub(s.CreatedAt) > resetWindow)
}

// SetPassword gives a signed-in person a new password, and ends their other sign-ins and their
// links. Guesses at the current one are throttled as at sign-in.
func (s *Store) SetPassword(ctx context.Context, signIn *SignIn, current Login, next string) error {
	if provider := signIn.User.Provider; provider != "" {
		return Errorf(CodeConflict, "You sign in with %s, and have no password here.", provider.Label())
	}
	if err := password.Check(next); err != nil {
		return Invalid("password", "%v", err)
	}
	hash, err := password.Hash(ctx, next)
	if err != nil {
		return err
	}
	user := signIn.User
	set := func(tx *Tx) error {
		if err := tx.db.Model(&User{ID: user.ID}).Update("password_hash", hash).Error; err != nil {
			return err
		}
		if err := tx.db.Delete(&SignIn{}, "user_id = ? AND id <> ?", user.ID, signIn.ID).Error; err != nil {
			return err
		}
		// A link is good for one reset.
		if err := tx.db.Model(&SignIn{ID: signIn.ID}).Update("method", ByPassword).Error; err != nil {
			return err
		}
		tx.Emit(Event{Type: EventPasswordSet, Actor: user.Name, Message: "Set a new password"})
		return tx.voidSignInLinks(user)
	}
	if !signIn.NeedsPassword(s.Now()) {
		return s.Write(ctx, set)
	}
	return s.withPassword(ctx, user, current, Invalid("current", "is not right"), set)
}

// withPassword commits a change if the password is the user's, and otherwise returns `wrong`.
func (s *Store) withPassword(ctx context.Context, user *User, login Login, wrong error, change func(*Tx) error) error {
	// A guess is paid for first and refunded if right, so that guesses sent together all count.
	limits := guessLimits(user, login.Address)
	if err := s.charge(ctx, limits); err != nil {
		return err
	}
	if right, err := password.Matches(ctx, user.PasswordHash, login.Password); err != nil {
		return err
	} else if !right {
		return wrong
	}
	return s.Write(ctx, func(tx *Tx) error {
		// The password may have been replaced while we were hashing.
		unchanged := tx.db.Clauses(forChange).Where("id = ? AND password_hash = ?", user.ID, user.PasswordHash)
		if _, err := one[User](unchanged, wrong); err != nil {
			return err
		}
		if err := tx.refund(limits); err != nil {
			return err
		}
		return change(tx)
	})
}
