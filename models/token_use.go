package models

import (
	"errors"
	"fmt"
	"time"
)

// TokenUse is when a token was last used, and from which address.
type TokenUse struct {
	At   time.Time
	From string
}

// ErrTokenLapsed is in the refusal of a token that is known, and does not work now.
var ErrTokenLapsed = errors.New("lapsed")

// OpenToken returns the token that has this secret, if it works.
func (r Reader) OpenToken(secret string) (*Token, error) {
	token, err := one[Token](r.tokens().Where("secret_hash = ?", hashSecret(secret)),
		Errorf(CodeUnauthorized, "The token is not valid. It may have been revoked."))
	if err != nil {
		return nil, err
	}
	switch token.State(r.Time()) {
	case TokenExpired:
		return nil, lapsed("The token expired on %s. An owner of the team can make a new one.", *token.ExpiresAt)
	case TokenSuspended:
		return nil, lapsed("The token is suspended, because the person who kept it was disabled. An owner of the team can adopt it until %s.", *token.AdoptBy())
	}
	return token, nil
}

// RecordTokenUse stores a use, unless another replica has stored a later one.
func (tx *Tx) RecordTokenUse(id string, use TokenUse) error {
	return tx.db.Model(&Token{}).Where("id = ? AND (used_at IS NULL OR used_at < ?)", id, use.At).
		Updates(map[string]any{"used_at": use.At, "used_from": use.From}).Error
}

func lapsed(format string, at time.Time) error {
	return fmt.Errorf("%w: %w", ErrTokenLapsed, Errorf(CodeUnauthorized, format, dated(at)))
}
