// Package client speaks to Slipway's API.
//
// A change is answered at once with a [Request], and the work on the cloud follows: [Client.Wait]
// tells how it ends. Every change carries an idempotency key and every call is repeated while the
// portal is away, so a program outlives a restart of the portal and nothing is done twice.
//
// A refusal is a [*Problem], and a request that did not succeed has a [*Failure]. A time that
// is not set, such as the end of a request that goes on, is zero.
package client

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

// Config says which portal to call, and how. Only URL and Token are required.
type Config struct {
	// URL is where people reach the portal, sub-path included.
	URL   string
	Token string
	// HTTPClient carries the calls; [http.DefaultClient] unless set. Its Timeout, if it has one,
	// should be a minute or more. Redirects are never followed.
	HTTPClient *http.Client
	UserAgent  string
	// Patience is how long a call is repeated while the portal is away or busy: five minutes unless
	// set, and not at all if negative. An address that has never answered gets two seconds,
	// unless a change may have reached it.
	Patience time.Duration
	// OnRetry is told why a call is to be repeated, and after what pause.
	OnRetry func(cause error, pause time.Duration)
}

// Client calls one portal with one token. It is safe for concurrent use.
type Client struct {
	config Config
	http   http.Client
	// answered is set once the address has shown itself to be a portal.
	answered atomic.Bool
}

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	address, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return nil, errors.New("the portal's URL must be a plain address such as https://portal.example.org")
	}
	address.Host = strings.ToLower(address.Host)
	config.URL = strings.TrimSuffix(strings.TrimRight(address.String(), "/"), apiRoot)
	config.Token = strings.TrimSpace(config.Token)
	if config.Token == "" || strings.ContainsFunc(config.Token, unicode.IsControl) {
		return nil, errors.New("the token must be one line of text")
	}
	config.UserAgent = cmp.Or(config.UserAgent, "slipway-go")
	config.Patience = cmp.Or(config.Patience, 5*time.Minute)
	c := &Client{config: config, http: *cmp.Or(config.HTTPClient, http.DefaultClient)}
	// A redirect would turn a change into a GET, and could take the token elsewhere.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// URL returns the portal's address, in one spelling and with no slash at its end.
func (c *Client) URL() string { return c.config.URL }
