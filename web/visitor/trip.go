package visitor

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"time"
)

// tripTime is how long a person may spend at the provider.
const tripTime = 15 * time.Minute

// Trip is a browser's way to an OpenID Connect provider and back. Only that browser holds it, so
// any replica can end it, and a stranger who starts one stores nothing.
type Trip struct {
	// State ties the answer to the browser, Nonce the ID token, and Verifier the code.
	State, Nonce, Verifier string
	// Next is the route to go on to.
	Next string
}

// NewTrip returns one that nobody can guess.
func NewTrip(next string) Trip {
	const longestRoute = 2000 // a cookie holds 4 KB
	if len(url.QueryEscape(next)) > longestRoute {
		next = "/"
	}
	return Trip{State: rand.Text(), Nonce: rand.Text(), Verifier: rand.Text() + rand.Text(), Next: next}
}

// Begin gives the trip to the browser.
func (t Trip) Begin(w http.ResponseWriter, r *http.Request) {
	held := url.Values{"state": {t.State}, "nonce": {t.Nonce}, "verifier": {t.Verifier}, "next": {t.Next}}
	http.SetCookie(w, tripCookie(r, held.Encode(), int(tripTime/time.Second)))
}

// EndTrip takes the trip from the browser, if it is the one that has this state.
func EndTrip(w http.ResponseWriter, r *http.Request, state string) (Trip, bool) {
	sent, err := r.Cookie(tripCookie(r, "", 0).Name)
	if err != nil {
		return Trip{}, false
	}
	held, _ := url.ParseQuery(sent.Value)
	t := Trip{State: held.Get("state"), Nonce: held.Get("nonce"), Verifier: held.Get("verifier"), Next: held.Get("next")}
	if t.State == "" || t.Nonce == "" || t.Verifier == "" || subtle.ConstantTimeCompare([]byte(t.State), []byte(state)) != 1 {
		return Trip{}, false
	}
	http.SetCookie(w, tripCookie(r, "", -1))
	return t, true
}

func tripCookie(r *http.Request, value string, maxAge int) *http.Cookie {
	c := cookie(r, value, maxAge) //nolint:gosec // as safe as the sign-in's
	c.Name += "_trip"
	return c
}
