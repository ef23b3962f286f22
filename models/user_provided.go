package models

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// vouchedFor locks the account of a voucher's subject, which it makes at their first sign-in. An
// account that has their name or their e-mail address is someone else's.
func (tx *Tx) vouchedFor(v *Voucher) (*User, error) {
	if v.Issuer == "" || v.Subject == "" || spec.CheckText(v.Subject, 255) != nil {
		return nil, Errorf(CodeUnauthorized, "The answer from %s does not say who you are. Tell an admin of the portal.", v.Provider.Label())
	}
	stranger := errors.New("no account")
	for attempt := 1; ; attempt++ {
		known := tx.db.Clauses(forChange).Where("issuer <> '' AND issuer = ? AND subject = ?", v.Issuer, v.Subject)
		if user, err := one[User](known, stranger); !errors.Is(err, stranger) {
			return user, err
		}
		user := &User{ID: NewID(), Name: nameFor(v.Name, attempt), Provider: v.Provider, Issuer: v.Issuer, Subject: v.Subject, CreatedAt: tx.Now}
		if user.Name == System.Name {
			continue
		}
		// Nothing is made if the name is taken, or if another browser has just made their account.
		if made := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(user); made.Error != nil {
			return nil, made.Error
		} else if made.RowsAffected > 0 {
			tx.Emit(Event{Type: "user.created", Message: fmt.Sprintf("Made the account %s for %s of %s", user.Name, printable(v.KnownAs), v.Provider.Label())})
			return user, nil
		}
	}
}

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	notInNames = regexp.MustCompile(`[^a-z0-9._@+-]+`)
)

func unaccented(text string) string { return accents.ReplaceAllString(norm.NFD.String(text), "") }

// nameFor makes a valid user name of a provider's, and another at each attempt.
func nameFor(wish string, attempt int) string {
	const longest, numbered = 56, 20
	name := notInNames.ReplaceAllString(unaccented(foldName(wish)), "-")
	name = cmp.Or(strings.Trim(name[:min(len(name), longest)], "._@+-"), "user")
	switch {
	case attempt == 1:
		return name
	case attempt <= numbered:
		return fmt.Sprint(name, "-", attempt)
	}
	return name + "-" + strings.ToLower(rand.Text()[:6])
}

// refresh takes over what the provider says of a user now. Their name stays, since events hold it.
func (tx *Tx) refresh(user *User, v *Voucher) error {
	user.KnownAs = printable(v.KnownAs)
	if user.Email == "" && CheckMailbox(v.Email) == nil {
		user.Email = v.Email
	}
	if err := tx.db.Select("known_as", "email").Updates(user).Error; err != nil {
		return err
	}
	if v.Admin && !user.Admin || !v.Admin && user.GroupAdmin {
		user.GroupAdmin = v.Admin
		return tx.setAdmin(System.Name, user, v.Admin, ", by their groups")
	}
	return nil
}

// printable makes one short line of what another service wrote.
func printable(text string) string {
	return infra.Clip(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, text))
}
