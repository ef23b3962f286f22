package models

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"gorm.io/gorm"
)

// newSecret returns what a cookie, a link or a token carries, and the hash to store in its place.
func newSecret(prefix string) (secret, hash string) {
	secret = prefix + rand.Text()
	return secret, hashSecret(secret)
}

// hashSecret needs neither salt nor stretching: a secret is 128 random bits.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// unexpired selects the row that a secret opens, for as long as it does.
func (r Reader) unexpired(secret string) *gorm.DB {
	return r.db.Where("secret_hash = ? AND expires_at > ?", hashSecret(secret), r.store.Now())
}

// spend deletes a row that may be used once. Of two racing transactions, one gets `missing`.
func (tx *Tx) spend(row any, missing error) error {
	result := tx.db.Delete(row)
	if result.Error == nil && result.RowsAffected == 0 {
		return missing
	}
	return result.Error
}
