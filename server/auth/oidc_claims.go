package auth

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/slipway-portal/slipway/models"
)

// claims are what a provider says of a person.
type claims map[string]any

// find takes a name as it is, since some hold dots, and else as a path into objects.
func (c claims) find(name string) any {
	if value, ok := c[name]; ok {
		return value
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[first].(map[string]any); ok {
		return claims(inner).find(rest)
	}
	return nil
}

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// list forgives a provider that writes a list of one as a string.
func (c claims) list(name string) (texts []string) {
	values, many := c.find(name).([]any)
	if !many {
		values = []any{c.find(name)}
	}
	for _, value := range values {
		if text, _ := value.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (c claims) complete(groups string) bool {
	return c.find(groups) != nil && c.text("preferred_username") != "" && c.text("email") != ""
}

// fillIn adds what the ID token leaves to the UserInfo endpoint.
func (c claims) fillIn(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, groups string) error {
	var more claims
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&more)
	}
	switch {
	case err != nil && c.find(groups) == nil: // going on would take them out of their teams
		return fmt.Errorf("the ID token has no claim %q, and UserInfo failed: %w", groups, err)
	case err == nil && info.Subject != c.text("sub"):
		return fmt.Errorf("%w: UserInfo is of another subject", errUntrusted)
	}
	for name, value := range more {
		if c[name] == nil {
			c[name] = value
		}
	}
	return nil
}

func (c claims) voucher(subject string, options OIDCOptions) *models.Voucher {
	email := c.text("email")
	mailbox, _, _ := strings.Cut(email, "@")
	v := &models.Voucher{
		Provider: models.OIDC, Issuer: options.Issuer, Subject: subject, Life: options.Life, Reach: map[string]models.Role{},
		Name: cmp.Or(c.text("preferred_username"), mailbox, c.text("name"), subject), KnownAs: cmp.Or(c.text("preferred_username"), email, subject),
	}
	if fmt.Sprint(c["email_verified"]) != "false" { // some write it as a string, and some not at all
		v.Email = email
	}
	for _, group := range c.list(options.GroupsClaim) {
		v.Reach[group] = models.Owner
		v.Admin = v.Admin || slices.ContainsFunc(options.AdminGroups, func(admins string) bool { return strings.TrimSpace(admins) == group })
	}
	return v
}
