package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/visitor"
)

const providerPatience = 15 * time.Second

// OIDCOptions are the operator's settings for an OpenID Connect provider.
type OIDCOptions struct {
	Issuer, ClientID, ClientSecret string
	// Name is what people know the provider as.
	Name string
	// Scopes, unless empty, are asked for in place of the usual ones.
	Scopes      []string
	GroupsClaim string
	AdminGroups []string
	// Life is that of a sign-in.
	Life time.Duration
	Log  *slog.Logger
}

// OIDC signs people in by the authorization code flow, with PKCE. It keeps none of the provider's tokens.
type OIDC struct {
	options    OIDCOptions
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

// NewOIDC makes no call: the provider is discovered at the first sign-in.
func NewOIDC(options OIDCOptions) *OIDC {
	return &OIDC{options: options, client: &http.Client{Timeout: providerPatience}}
}

// Name implements web.OIDC.
func (o *OIDC) Name() string { return o.options.Name }

// Begin implements web.OIDC.
func (o *OIDC) Begin(ctx context.Context, trip visitor.Trip, callback string) (string, error) {
	_, config, err := o.discover(oidc.ClientContext(ctx, o.client), callback)
	if err != nil {
		return "", o.explain(ctx, err)
	}
	return config.AuthCodeURL(trip.State, oidc.Nonce(trip.Nonce), oauth2.S256ChallengeOption(trip.Verifier)), nil
}

// Vouch implements web.OIDC.
func (o *OIDC) Vouch(ctx context.Context, trip visitor.Trip, callback, code string) (*models.Voucher, error) {
	subject, said, err := o.redeem(oidc.ClientContext(ctx, o.client), trip, callback, code)
	if err != nil {
		return nil, o.explain(ctx, err)
	}
	return said.voucher(subject, o.options), nil
}

func (o *OIDC) discover(ctx context.Context, callback string) (provider *oidc.Provider, config *oauth2.Config, err error) {
	if provider = o.discovered.Load(); provider == nil {
		if provider, err = oidc.NewProvider(ctx, o.options.Issuer); err != nil {
			return nil, nil, fmt.Errorf("discovery: %w", err)
		}
		o.discovered.Store(provider)
	}
	var offer struct {
		Scopes []string `json:"scopes_supported"`
	}
	scopes := o.options.Scopes
	if len(scopes) == 0 {
		// The scope groups is in no standard: some providers need it, and others refuse it.
		if scopes = []string{"profile", "email"}; provider.Claims(&offer) == nil && slices.Contains(offer.Scopes, "groups") {
			scopes = append(scopes, "groups")
		}
	}
	if !slices.Contains(scopes, oidc.ScopeOpenID) {
		scopes = append([]string{oidc.ScopeOpenID}, scopes...)
	}
	config = &oauth2.Config{ClientID: o.options.ClientID, ClientSecret: o.options.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: callback, Scopes: scopes}
	if config.ClientSecret == "" {
		config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return provider, config, nil
}

// errUntrusted marks an answer that came, and cannot be believed.
var errUntrusted = errors.New("the provider's answer is not valid")

func (o *OIDC) redeem(ctx context.Context, trip visitor.Trip, callback, code string) (subject string, said claims, err error) {
	provider, config, err := o.discover(ctx, callback)
	if err != nil {
		return "", nil, err
	}
	tokens, err := config.Exchange(ctx, code, oauth2.VerifierOption(trip.Verifier))
	if err != nil {
		return "", nil, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: config.ClientID}).Verify(ctx, raw)
	if err == nil {
		err = token.Claims(&said)
	}
	switch party := said.text("azp"); {
	case err != nil:
		return "", nil, fmt.Errorf("%w: %w", errUntrusted, err)
	case token.Nonce != trip.Nonce:
		return "", nil, fmt.Errorf("%w: the ID token is of another sign-in", errUntrusted)
	case party != "" && party != config.ClientID:
		return "", nil, fmt.Errorf("%w: the ID token was issued to another client", errUntrusted)
	case said.complete(o.options.GroupsClaim) || provider.UserInfoEndpoint() == "":
		return token.Subject, said, nil
	}
	return token.Subject, said, said.fillIn(ctx, provider, tokens, o.options.GroupsClaim)
}

// explain logs the cause, which is the operator's to mend.
func (o *OIDC) explain(ctx context.Context, err error) error {
	o.options.Log.WarnContext(ctx, "a sign-in through OpenID Connect failed", "issuer", o.options.Issuer, "error", err)
	refused, answered := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case answered && refused.ErrorCode == "invalid_grant":
		return models.Errorf(models.CodeUnauthorized, "That sign-in has been used or has expired. Try again.")
	case answered && refused.Response.StatusCode < http.StatusInternalServerError, errors.Is(err, errUntrusted):
		return models.Errorf(models.CodeUnauthorized, "The sign-in with %s could not be confirmed. Slipway's log tells its operator why.", o.options.Name)
	}
	return models.Errorf(models.CodeUnavailable, "Signing in with %s is not possible just now. Try again in a moment; Slipway's log tells its operator why.", o.options.Name)
}
