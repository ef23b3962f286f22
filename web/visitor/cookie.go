// Package visitor knows what a request tells of who sent it: the sign-in cookie and the network address.
package visitor

import (
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

// Secret returns that of the request's sign-in, or "".
func Secret(r *http.Request) string {
	sent, err := r.Cookie(cookie(r, "", 0).Name)
	if err != nil {
		return ""
	}
	return sent.Value
}

// Remember gives the browser the secret of a sign-in.
func Remember(w http.ResponseWriter, r *http.Request, secret string) {
	http.SetCookie(w, cookie(r, secret, int(models.SignInLife/time.Second)))
}

// Forget takes the secret away from the browser.
func Forget(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, cookie(r, "", -1))
}

// cookie is Lax, not Strict, so that a link from a mail or a chat finds its reader signed in.
func cookie(r *http.Request, secret string, maxAge int) *http.Cookie {
	base := address.Base(r.Context())
	c := &http.Cookie{ //nolint:gosec // Secure wherever there is TLS
		Name: "slipway", Value: secret, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: base.Scheme == "https",
	}
	if base.Path != "" {
		c.Path = base.Path
	} else if c.Secure {
		c.Name = "__Host-slipway" // which no sibling domain can set
	}
	return c
}
