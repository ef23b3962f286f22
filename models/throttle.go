package models

import (
	"context"
	"net/netip"
	"time"

	"gorm.io/gorm/clause"
)

// ThrottledError is a refusal that time lifts.
type ThrottledError struct {
	// RetryAfter is in whole seconds, rounded up.
	RetryAfter int
	// What there have been too many of.
	What string
}

// Throttled returns the refusal of one who must wait.
func Throttled(what string, wait time.Duration) *ThrottledError {
	return &ThrottledError{int((wait + time.Second - 1) / time.Second), what}
}

func (t *ThrottledError) Error() string { return t.Unwrap().Error() }

// Unwrap returns the refusal to show.
func (t *ThrottledError) Unwrap() error {
	return Errorf(CodeRateLimited, "Too many %s. Try again in %d s.", t.What, t.RetryAfter)
}

// A guessLimit allows `burst` wrong passwords at once, and then one in each `every`.
type guessLimit struct {
	key   string
	burst int
	every time.Duration
}

// A throttle is the debt under one limit: each guess puts ClearAt further off. It is in the
// database so that replicas share it.
type throttle struct {
	Key     string `gorm:"primaryKey"`
	ClearAt time.Time
}

// guessLimits are set so that a stranger cannot lock a person out. One address cannot use up an
// account's allowance, and many cannot bar the address that its owner last came from.
func guessLimits(user *User, address string) []guessLimit {
	from := networkOf(address)
	name := hashSecret(user.Name) // people type passwords into the wrong field
	limits := []guessLimit{addressLimit(address), {"pair " + from + " " + name, 5, time.Minute}}
	if from != networkOf(user.LastAddress) {
		limits = append(limits, guessLimit{"account " + name, 15, 30 * time.Second})
	}
	return limits
}

func addressLimit(address string) guessLimit {
	return guessLimit{"address " + networkOf(address), 30, 10 * time.Second}
}

// networkOf counts an IPv6 /64, which one machine may hold, as one address.
func networkOf(address string) string {
	if ip, err := netip.ParseAddr(address); err == nil && ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return address
}

// charge counts a guess against every limit, or against none if one is reached.
func (s *Store) charge(ctx context.Context, limits []guessLimit) error {
	err := s.Write(ctx, func(tx *Tx) error {
		var wait time.Duration
		for _, limit := range limits {
			debt, err := tx.addDebt(limit.key, limit.every)
			if err != nil {
				return err
			}
			wait = max(wait, debt-time.Duration(limit.burst)*limit.every)
		}
		if wait > 0 {
			return Throttled("failed sign-ins", wait)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Rows in use are skipped: waiting for them, in no fixed order, could deadlock.
	return s.Write(ctx, func(tx *Tx) error {
		cleared := tx.db.Model(&throttle{}).Select("key").Where("clear_at < ?", tx.Now).
			Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
		return tx.db.Delete(&throttle{}, "key IN (?)", cleared).Error
	})
}

func (tx *Tx) refund(limits []guessLimit) error {
	for _, limit := range limits {
		if _, err := tx.addDebt(limit.key, -limit.every); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) addDebt(key string, amount time.Duration) (debt time.Duration, err error) {
	// The idle update locks the row until commit.
	err = tx.db.Exec("INSERT INTO throttles VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET key = excluded.key", key, tx.Now).Error
	if err != nil {
		return 0, err
	}
	row := throttle{Key: key}
	if err := tx.db.Take(&row).Error; err != nil {
		return 0, err
	}
	debt = max(row.ClearAt.Sub(tx.Now), 0) + amount
	return debt, tx.db.Model(&row).Update("clear_at", tx.Now.Add(debt)).Error
}
