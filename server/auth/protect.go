package auth

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/broker"
	"github.com/slipway-portal/slipway/server/problem"
	"github.com/slipway-portal/slipway/static"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/visitor"
)

var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	// No path or query goes into Referer, where a link's secret would reach a proxy's log. With
	// no-referrer, forms would send "Origin: null".
	"Referrer-Policy":            "strict-origin",
	"Cross-Origin-Opener-Policy": "same-origin",
	"X-Content-Type-Options":     "nosniff",
	// A handler of something public sets its own.
	"Cache-Control": "no-store",
}

// Protect sets the security headers, refuses forms sent from other sites and senders who call too
// fast, and puts the sender in the context for models.ActorFrom. It lets anonymous requests
// through: each route decides. It belongs inside address.Serve.
func (a *Auth) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		if forged(r) {
			Refuse(w, r, models.Errorf(models.CodeForbidden, "This was sent from another site, so nothing was done. Open the portal and try again."))
			return
		}
		if strings.HasPrefix(r.URL.Path, static.Prefix) {
			next.ServeHTTP(w, r) // the page that tells of a lost database needs its style sheet
			return
		}
		ctx := visitor.Locate(r, a.options.TrustedProxies)
		switch actor, err := a.Identify(r.WithContext(ctx)); {
		case err == nil:
			if wait := a.meter.take(actor.ID, a.store.Now()); wait > 0 {
				throttled := models.Throttled("calls by "+actor.Name, wait)
				w.Header().Set("Retry-After", strconv.Itoa(throttled.RetryAfter))
				Refuse(w, r, throttled)
				return
			}
			ctx = models.WithActor(ctx, actor)
		case ctx.Err() != nil:
			return // the sender has gone
		case errors.Is(err, models.ErrTokenLapsed):
			Refuse(w, r, err) // a route could only say that it needs a token
			return
		case models.CodeOf(err) != models.CodeUnauthorized:
			// Going on as anonymous would tell a client that its good token is bad.
			if models.Public(err) == nil {
				a.options.Log.ErrorContext(ctx, "cannot identify the sender of a request", "error", err)
				err = models.Errorf(models.CodeUnavailable, "Slipway cannot read its database. Try again in a moment.")
			}
			Refuse(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

var crossOrigin http.CrossOriginProtection

// forged reports whether a browser sent a change on behalf of another site. Where it sends no
// Sec-Fetch-Site, the portal's public origin is trusted too, because a proxy may have rewritten Host.
func forged(r *http.Request) bool {
	return crossOrigin.Check(r) != nil && (r.Header.Get("Sec-Fetch-Site") != "" || !visitor.FromPortal(r))
}

// Refuse answers a request that no handler will: as the API or the broker would, or else with a page.
// An error that is not models.Public is told as a failure of our own.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case forAPI(r):
		cmp.Or(problem.Of(err), problem.Internal()).Write(w)
	case broker.Serves(r):
		broker.Refuse(w, r, err)
	default:
		web.Refuse(w, r, err)
	}
}
