package models

import (
	"context"
	"errors"
	"time"
)

// Provider is a service that says who people are.
type Provider string

// The providers.
const (
	Keystone Provider = "keystone"
	OIDC     Provider = "oidc"
)

// Label is the provider's name in a sentence.
func (p Provider) Label() string {
	return map[Provider]string{Keystone: "Keystone", OIDC: "single sign-on"}[p]
}

// Voucher is what a provider says of the person who has just proved to it who they are.
type Voucher struct {
	Provider        Provider
	Issuer, Subject string
	// Name is the one to give a new account if it is free, and KnownAs the provider's own, in full.
	Name, KnownAs string
	Email         string
	// Admin is whether one of their groups is for the portal's admins.
	Admin bool
	// Reach has their groups, or the IDs of their projects, each with the most that a link to it may give them.
	Reach map[string]Role
	// Projects are remembered, so that an admin can link one by its name.
	Projects []KnownProject
	// Life is how long the sign-in lasts, and so how long it can outlive any of this.
	Life time.Duration
}

// KeystoneLogin is the KnownAs of a Keystone user, whose name and domain may be typed in any case.
func KeystoneLogin(name, domain string) string {
	return printable(foldName(name) + "@" + foldName(domain))
}

// SignInWithProvider returns the secret of a new sign-in for whomever `ask` vouches for. Failures are
// throttled like wrong passwords: by address, and by knownAs where a name was typed for Keystone.
func (s *Store) SignInWithProvider(ctx context.Context, knownAs, address string, ask func() (*Voucher, error)) (secret string, err error) {
	limits := []guessLimit{addressLimit(address)}
	if knownAs != "" {
		// The colon keeps the count apart from any local account's. Keystone's database may ignore accents.
		guessed := &User{Name: "provider:" + unaccented(knownAs)}
		namesake := s.Read(ctx).db.Model(&User{}).Where("known_as = ? AND provider = ?", knownAs, Keystone)
		if err := namesake.Select("last_address").Limit(1).Scan(&guessed.LastAddress).Error; err != nil {
			return "", err
		}
		limits = guessLimits(guessed, address)
	}
	if err := s.charge(ctx, limits); err != nil {
		return "", err
	}
	voucher, err := ask()
	if CodeOf(err) == CodeUnavailable { // nobody has learnt anything, and all will try again
		return "", errors.Join(err, s.Write(ctx, func(tx *Tx) error { return tx.refund(limits) }))
	} else if err != nil {
		return "", err
	}
	err = s.Write(ctx, func(tx *Tx) error {
		user, err := tx.vouchedFor(voucher)
		if err != nil {
			return err
		}
		if secret, err = tx.startSignIn(user, SignInMethod(voucher.Provider), address, voucher.Life); err != nil {
			return err
		}
		if err := tx.refresh(user, voucher); err != nil {
			return err
		}
		if err := tx.followLinks(user, voucher); err != nil {
			return err
		}
		if err := tx.rememberProjects(voucher.Projects); err != nil {
			return err
		}
		return tx.refund(limits)
	})
	return secret, err
}
