package auth

import (
	"net/http"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth/problem"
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

// Protect sets the security headers, refuses forms sent from other sites, and puts the sender in
// the context for models.ActorFrom. It lets anonymous requests through: each route decides. It
// belongs inside address.Serve.
func (a *Auth) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		if forged(r) {
			refuse(w, r, http.StatusForbidden, models.CodeForbidden, "This was sent from another site, so nothing was done. Open the portal and try again.")
			return
		}
		ctx := visitor.Locate(r, a.options.TrustedProxies)
		switch actor, err := a.Identify(r); {
		case err == nil:
			ctx = models.WithActor(ctx, actor)
		case ctx.Err() != nil:
			return // the sender has gone
		case models.CodeOf(err) != models.CodeUnauthorized:
			// Going on as anonymous would tell a client that its good token is bad.
			a.options.Log.ErrorContext(ctx, "cannot identify the sender of a request", "error", err)
			w.Header().Set("Retry-After", "5")
			refuse(w, r, http.StatusServiceUnavailable, "unavailable", "Slipway cannot reach its database. Try again in a moment.")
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

func refuse(w http.ResponseWriter, r *http.Request, status int, code models.Code, message string) {
	if forAPI(r) {
		problem.Write(w, status, &models.Error{Code: code, Message: message})
	} else {
		http.Error(w, message, status)
	}
}
