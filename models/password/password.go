// Package password hashes passwords with Argon2id.
package password

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// Bounds on a new password, in characters.
const (
	MinLength = 10
	MaxLength = 256
)

const (
	saltBytes = 16
	keyBytes  = 32
	header    = "$argon2id$v=19$m=%d,t=%d,p=1$"
)

// A recipe is stored with each hash, so that the cost can rise and old hashes still verify.
type recipe struct {
	memoryKiB, passes uint32
	salt              []byte
}

// turns bounds the memory and the cores that a flood of sign-ins can take.
var turns = make(chan struct{}, 2)

var encoding = base64.RawStdEncoding

// Check says why a new password will not do.
func Check(password string) error {
	switch length := utf8.RuneCountInString(password); {
	case length < MinLength:
		return fmt.Errorf("needs at least %d characters; a few unrelated words work well", MinLength)
	case length > MaxLength:
		return fmt.Errorf("cannot have more than %d characters", MaxLength)
	}
	return nil
}

// Hash returns a salted hash in the PHC string format.
func Hash(ctx context.Context, password string) (string, error) {
	r := newRecipe()
	key, err := r.derive(ctx, password)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(header+"%s$%s", r.memoryKiB, r.passes, encoding.EncodeToString(r.salt), encoding.EncodeToString(key)), nil
}

// Matches reports whether the hash is that of the password. An empty hash matches nothing and takes
// as long as any other, so that timing does not tell which accounts exist.
func Matches(ctx context.Context, hash, password string) (bool, error) {
	r, want := newRecipe(), []byte(nil)
	if hash != "" {
		var err error
		if r, want, err = parse(hash); err != nil {
			return false, err
		}
	}
	got, err := r.derive(ctx, password)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

func newRecipe() recipe {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	return recipe{memoryKiB: 19 << 10, passes: 2, salt: salt}
}

func (r recipe) derive(ctx context.Context, password string) ([]byte, error) {
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards differ in how they compose an accent.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), r.salt, r.passes, r.memoryKiB, 1, keyBytes), nil
}

func parse(hash string) (r recipe, key []byte, err error) {
	var rest string
	_, err = fmt.Sscanf(hash, header+"%s", &r.memoryKiB, &r.passes, &rest)
	saltText, keyText, _ := strings.Cut(rest, "$")
	salt, saltErr := encoding.DecodeString(saltText)
	key, keyErr := encoding.DecodeString(keyText)
	if errors.Join(err, saltErr, keyErr) != nil || r.passes == 0 || len(key) != keyBytes {
		return r, nil, errors.New("the stored password hash is damaged")
	}
	r.salt = salt
	return r, key, nil
}
