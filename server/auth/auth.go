// Package auth finds out who sent a request, and keeps other sites from sending one in their name.
//
// It does not say what they may do: models does, in the queries and changes themselves.
package auth

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/broker"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/visitor"
)

const (
	apiRoot     = "/api/v1"
	socketRoute = apiRoot + "/events"
)

// Options are the operator's settings.
type Options struct {
	// AdminToken, unless empty, is a bearer token of the user admin.
	AdminToken string
	Log        *slog.Logger
	// TrustedProxies are the peers whose X-Forwarded-For counts.
	TrustedProxies []netip.Prefix
	Ways           web.Ways
	Rate           Rate
}

// Auth authenticates requests.
type Auth struct {
	store   *models.Store
	options Options
	meter   meter
	uses    tokenUses
}

// New returns an Auth over the store's users and tokens.
func New(store *models.Store, options Options) *Auth {
	options.Log = cmp.Or(options.Log, slog.Default())
	// A token read from a file ends in a newline, which no header can carry.
	options.AdminToken = strings.TrimSpace(options.AdminToken)
	return &Auth{
		store: store, options: options, meter: meter{Rate: options.Rate, buckets: map[string]*rate.Limiter{}},
		uses: tokenUses{pending: map[string]models.TokenUse{}, noted: make(chan struct{}, 1)},
	}
}

var errAnonymous = models.Errorf(models.CodeUnauthorized, "Sign in, or send a token as \"Authorization: Bearer TOKEN\".")

// Identify returns who sent the request, with the roles that they hold now, in one read. If it is
// nobody, the error has models.CodeUnauthorized.
//
// The API takes only tokens, which a browser never sends by itself, and pages only the cookie. The
// socket takes either, since a page cannot give it a header. The broker takes only Basic authentication.
func (a *Auth) Identify(r *http.Request) (models.Actor, error) {
	if broker.Serves(r) {
		return a.basic(r)
	}
	if header := r.Header.Get("Authorization"); forAPI(r) {
		if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
			return a.bearer(r, strings.TrimSpace(token))
		}
		if r.URL.Path != socketRoute || r.Method != http.MethodGet || !websocket.IsWebSocketUpgrade(r) {
			return models.Actor{}, errAnonymous
		}
	}
	secret := visitor.Secret(r)
	if secret == "" {
		return models.Actor{}, errAnonymous
	}
	return a.store.Read(r.Context()).SignInActor(secret)
}

func (a *Auth) bearer(r *http.Request, token string) (models.Actor, error) {
	if token == "" {
		return models.Actor{}, errAnonymous
	}
	// Comparing digests hides the admin token's length too.
	got, admin := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(a.options.AdminToken))
	if subtle.ConstantTimeCompare(got[:], admin[:]) == 1 {
		return a.store.Read(r.Context()).UserActor(models.FirstAdmin)
	}
	return a.teamToken(r, token)
}

func (a *Auth) teamToken(r *http.Request, secret string) (models.Actor, error) {
	token, err := a.store.Read(r.Context()).OpenToken(secret)
	if err != nil {
		return models.Actor{}, err
	}
	a.uses.note(token, models.TokenUse{At: a.store.Now(), From: visitor.Address(r.Context())})
	return token.Actor(), nil
}

// basic takes a team's name with one of that team's own tokens. The admin's is none, since a platform stores what it is given.
func (a *Auth) basic(r *http.Request) (models.Actor, error) {
	name, token, sent := r.BasicAuth()
	if !sent {
		return models.Actor{}, errAnonymous
	}
	actor, err := a.teamToken(r, strings.TrimSpace(token))
	if err != nil {
		return models.Actor{}, err
	}
	teams, err := a.store.Read(r.Context()).TeamNames(actor.TeamIDs())
	if err == nil && teams[actor.TeamIDs()[0]] != name {
		return models.Actor{}, errAnonymous
	}
	return actor, err
}

func forAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", apiRoot+"/") }
