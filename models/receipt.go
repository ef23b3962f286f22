package models

import (
	"time"

	"gorm.io/gorm/clause"
)

const receiptLife = 24 * time.Hour

// Idempotency identifies a call that may be repeated. Its zero value is a call without a key.
type Idempotency struct {
	Key string
	// Digest stands for the method, the address and the body.
	Digest string
}

type receipt struct {
	Caller    string `gorm:"primaryKey"`
	Key       string `gorm:"primaryKey"`
	Digest    string `gorm:"serializer:digest"`
	Subject   string
	CreatedAt time.Time
	// secret is set if the call stored a secret, which its body may have held.
	secret bool
}

// Once runs `do` unless the actor has sent this key within a day. Either way, it returns the ID of
// what the first call made.
func (tx *Tx) Once(actor Actor, call Idempotency, do func() (subject string, err error)) (subject string, replayed bool, err error) {
	if call.Key == "" {
		subject, err = do()
		return subject, false, err
	}
	// Claiming the key first makes a racing twin wait for this transaction's outcome.
	mine := receipt{Caller: actor.ID, Key: call.Key, CreatedAt: tx.Now}
	claim := tx.db.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "caller"}, {Name: "key"}},
		DoUpdates: clause.AssignmentColumns([]string{"created_at"}),
		Where:     clause.Where{Exprs: []clause.Expression{clause.Lt{Column: "receipts.created_at", Value: tx.Now.Add(-receiptLife)}}},
	}).Create(&mine)
	if claim.Error != nil {
		return "", false, claim.Error
	}
	if claim.RowsAffected == 0 {
		first := receipt{Caller: actor.ID, Key: call.Key}
		if err := tx.db.Take(&first).Error; err != nil {
			return "", false, err
		}
		if first.Digest != call.Digest {
			return "", false, Invalid("Idempotency-Key", "was used within the last day for a different call; send a new key")
		}
		return first.Subject, true, nil
	}
	if subject, err = do(); err != nil {
		return "", false, err
	}
	mine.Subject, mine.Digest, mine.secret = subject, call.Digest, sealerOf(tx.db.Statement.Context).primary != nil
	return subject, false, tx.db.Select("subject", "digest").Updates(&mine).Error
}
