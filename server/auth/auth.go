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
	// MetricsRoute takes tokens, as the API does.
	MetricsRoute = "/metrics"
)

// Scraper is whoever has the metrics token. It is known at MetricsRoute alone, and has no rights.
var Scraper = models.Actor{ID: "scraper", Name: "the metrics token"}

// Options are the operator's settings.
type Options struct {
	// AdminToken, unless empty, is a bearer token of the user admin.
	AdminToken string
	// MetricsToken, unless empty, is the Scraper's.
	MetricsToken string
	Log          *slog.Logger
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
	if r.URL.Path == MetricsRoute && same(token, a.options.MetricsToken) {
		return Scraper, nil // with no read, so that a lost database can be seen
	}
	if same(token, a.options.AdminToken) {
		return a.store.Read(r.Context()).UserActor(models.FirstAdmin)
	}
	return a.teamToken(r, token)
}

// same compares digests, which hides a token's length too.
func same(token, other string) bool {
	a, b := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(other))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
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

func forAPI(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path+"/", apiRoot+"/") || r.URL.Path == MetricsRoute
}
