package web

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/visitor"
)

func (s *site) signInForm(v *visit) error {
	next := localRoute(v.Query("next"))
	if v.known {
		return v.redirect(next)
	}
	return s.showSignIn(v, newForm(url.Values{"next": {next}, "with": {v.Query("with")}}))
}

func (s *site) signIn(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if s.Ways.NoPasswords {
		return s.answerSignIn(v, f, "", errNoPasswords)
	}
	f.Set("with", string(models.ByPassword))
	secret, err := s.Store.SignInWithPassword(v.ctx, v.login(f.Get("name"), f.Get("password")))
	return s.answerSignIn(v, f, secret, err)
}

// answerSignIn lets the visitor in, or shows the sign-in page again with the refusal.
func (s *site) answerSignIn(v *visit, f *form, secret string, err error) error {
	if f.refuse(err) {
		// Not the name: people type passwords into it.
		s.Log.WarnContext(v.ctx, "sign-in refused", "address", visitor.Address(v.ctx), "code", f.refusal.Code)
		v.tellWhenToRetry(err)
		return s.showSignIn(v, f)
	} else if err != nil {
		return err
	}
	return s.letIn(v, secret, f.Get("next"))
}

func (s *site) signOut(v *visit) error {
	if err := s.endSignIn(v); err != nil {
		return err
	}
	visitor.Forget(v.Writer, v.Request)
	return v.redirect("/sign-in")
}

// letIn gives the browser a new sign-in in place of any that it had, and sends it on.
func (s *site) letIn(v *visit, secret, next string) error {
	if err := s.endSignIn(v); err != nil {
		return err
	}
	if err := s.Store.Write(v.ctx, func(tx *models.Tx) error { return tx.NameBrowser(secret, visitor.Browser(v.Request)) }); err != nil {
		return err
	}
	visitor.Remember(v.Writer, v.Request, secret)
	return v.redirect(localRoute(next))
}

func (s *site) endSignIn(v *visit) error {
	if !v.known {
		return nil
	}
	return s.Store.Write(v.ctx, func(tx *models.Tx) error { return tx.SignOut(visitor.Secret(v.Request)) })
}

func (s *site) showSignIn(v *visit, f *form) error {
	// The page has one form at most, so that no password goes to the wrong place.
	var asks models.SignInMethod
	switch {
	case !s.Ways.NoPasswords && (!s.Ways.provided() || f.Get("with") == string(models.ByPassword)):
		asks = models.ByPassword
	case s.Ways.Keystone != nil:
		asks = models.ByKeystone
		f.Set("domain", cmp.Or(f.Get("domain"), s.Ways.Keystone.Domain()))
	}
	return v.showCentred(f.status(), "Sign in", signInPage(f, s.Ways, asks))
}

func (v *visit) login(name, password string) models.Login {
	return models.Login{Name: name, Password: password, Address: visitor.Address(v.ctx)}
}

func (v *visit) tellWhenToRetry(err error) {
	if throttled, ok := errors.AsType[*models.ThrottledError](err); ok {
		v.Header("Retry-After", strconv.Itoa(throttled.RetryAfter))
	}
}

// localRoute returns the route if no browser could take it for another site, and else the home page.
// Browsers read a backslash as a slash, and drop the tabs and line breaks that url.Parse refuses.
func localRoute(route string) string {
	if _, err := url.Parse(route); err != nil || !strings.HasPrefix(route, "/") || strings.HasPrefix(route, "//") || strings.Contains(route, `\`) {
		return "/"
	}
	return route
}
