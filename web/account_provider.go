package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/address"
	"github.com/slipway-portal/slipway/web/visitor"
)

const (
	keystoneRoute = "/sign-in/keystone"
	oidcRoute     = "/sign-in/oidc"
	callbackRoute = oidcRoute + "/callback"
)

// Ways are how people may sign in, beside one-time links. The zero value is local passwords alone.
type Ways struct {
	NoPasswords bool
	// Keystone and OIDC are nil while they are off.
	Keystone Keystone
	OIDC     OIDC
}

// Keystone checks OpenStack passwords. Like OIDC, it fails with an error that may be shown.
type Keystone interface {
	// Domain is that of most people.
	Domain() string
	Vouch(ctx context.Context, name, domain, password string) (*models.Voucher, error)
}

// OIDC is an OpenID Connect provider, which sends people back to the callback.
type OIDC interface {
	Name() string
	// Begin returns where to send the browser.
	Begin(ctx context.Context, trip visitor.Trip, callback string) (string, error)
	Vouch(ctx context.Context, trip visitor.Trip, callback, code string) (*models.Voucher, error)
}

// Methods lists those that are on.
func (w Ways) Methods() []models.SignInMethod {
	methods := []models.SignInMethod{models.ByLink}
	for method, on := range map[models.SignInMethod]bool{models.ByPassword: !w.NoPasswords, models.ByKeystone: w.Keystone != nil, models.ByOIDC: w.OIDC != nil} {
		if on {
			methods = append(methods, method)
		}
	}
	return methods
}

func (w Ways) provided() bool { return w.Keystone != nil || w.OIDC != nil }

var errNoPasswords = models.Errorf(models.CodeForbidden, "This portal keeps no passwords of its own. Sign in with your organisation's account.")

func (s *site) signInWithKeystone(v *visit) error {
	if s.Ways.Keystone == nil {
		return v.redirect("/sign-in")
	}
	f, err := v.posted()
	if err != nil {
		return err
	}
	name, domain := strings.TrimSpace(f.Get("name")), cmp.Or(strings.TrimSpace(f.Get("domain")), s.Ways.Keystone.Domain())
	var faults models.Faults
	for field, text := range map[string]string{"name": name, "domain": domain, "password": f.Get("password")} {
		if text == "" {
			faults.Add(field, "is required")
		} else if err := spec.CheckText(text, 255); err != nil && field != "password" {
			faults.Add(field, "%v", err)
		}
	}
	var secret string
	if err = faults.Err(); err == nil {
		secret, err = s.Store.SignInWithProvider(v.ctx, models.KeystoneLogin(name, domain), visitor.Address(v.ctx), func() (*models.Voucher, error) {
			return s.Ways.Keystone.Vouch(v.ctx, name, domain, f.Get("password"))
		})
	}
	return s.answerSignIn(v, f, secret, err)
}

// beginOIDC is reached by a link: the content security policy lets no form lead to another site.
func (s *site) beginOIDC(v *visit) error {
	if s.Ways.OIDC == nil {
		return v.redirect("/sign-in")
	}
	trip := visitor.NewTrip(localRoute(v.Query("next")))
	provider, err := s.Ways.OIDC.Begin(v.ctx, trip, address.URL(v.ctx, callbackRoute))
	if err != nil {
		return s.answerSignIn(v, newForm(url.Values{"next": {trip.Next}}), "", err)
	}
	trip.Begin(v.Writer, v.Request)
	v.Redirect(http.StatusSeeOther, provider)
	return nil
}

func (s *site) endOIDC(v *visit) error {
	if s.Ways.OIDC == nil {
		return v.redirect("/sign-in")
	}
	trip, ours := visitor.EndTrip(v.Writer, v.Request, v.Query("state"))
	var secret string
	var err error
	switch {
	case !ours && v.known: // the Back button
		return v.redirect("/")
	case !ours:
		err = models.Errorf(models.CodeUnauthorized, "That sign-in took too long, or was not started in this browser. Try again.")
	case v.Query("code") == "":
		err = models.Errorf(models.CodeUnauthorized, "You were not signed in with %s, which says: %s", s.Ways.OIDC.Name(),
			infra.Clip(cmp.Or(v.Query("error_description"), v.Query("error"), "nothing")))
	default:
		secret, err = s.Store.SignInWithProvider(v.ctx, "", visitor.Address(v.ctx), func() (*models.Voucher, error) {
			return s.Ways.OIDC.Vouch(v.ctx, trip, address.URL(v.ctx, callbackRoute), v.Query("code"))
		})
	}
	return s.answerSignIn(v, newForm(url.Values{"next": {localRoute(trip.Next)}}), secret, err)
}
