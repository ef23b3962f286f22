package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// User is a person who has an account.
type User struct {
	received
	Name  string `json:"name"`
	Email string `json:"email"`
	Admin bool   `json:"admin"`
	// Provider is local, keystone or oidc.
	Provider   string    `json:"provider"`
	DisabledAt time.Time `json:"disabled_at"`
}

// Token is what is known of a team's token, which is never its secret.
type Token struct {
	received
	ID   string `json:"id"`
	Team string `json:"team"`
	Name string `json:"name"`
	Role string `json:"role"`
	// State is active, expired or suspended. A suspended one is revoked at AdoptBy.
	State      string    `json:"state"`
	AdoptBy    time.Time `json:"adopt_by"`
	ExpiresAt  time.Time `json:"expires_at"`
	LastUsedAt time.Time `json:"last_used_at"`
}

// Users lists, for admins, the people who have the text in their name or their e-mail address.
func (c *Client) Users(ctx context.Context, text string) iter.Seq2[*User, error] {
	call := get("admin", "users")
	call.query.Set("q", text)
	return list[User](ctx, c, call)
}

// SetDisabled disables a person, which ends their sign-ins and suspends the tokens that they keep,
// or enables them. Only admins may.
func (c *Client) SetDisabled(ctx context.Context, user string, disabled bool) (*User, error) {
	call, err := jsonCall(http.MethodPatch, Options{}, map[string]bool{"disabled": disabled}, "admin", "users", user)
	if err != nil {
		return nil, err
	}
	changed, _, err := fetch[User](ctx, c, call)
	return changed, err
}

// KeptTokens lists, for admins, the tokens that a person answers for.
func (c *Client) KeptTokens(ctx context.Context, user string) iter.Seq2[*Token, error] {
	return list[Token](ctx, c, get("admin", "users", user, "tokens"))
}
