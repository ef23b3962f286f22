package openstack

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

// Keystone can lock an account after a few wrong passwords, so a refusal stands for a while.
const (
	firstHold   = 10 * time.Second
	longestHold = 10 * time.Minute
	holdGrowth  = 4
)

// Login is who Slipway is on a cloud, and what it finds there. Its slices and maps are shared:
// do not change them.
type Login struct {
	ProjectID, ProjectName string
	UserID, UserName       string
	Roles                  []string
	// Regions is never empty, and has the default region first.
	Regions []string
	// Services holds, by region, those of [infra.Services] that the cloud has.
	Services map[string][]infra.Service
}

// Has reports whether a region has the service.
func (l Login) Has(region string, service infra.Service) bool {
	return slices.Contains(l.Services[region], service)
}

// Login signs in, unless it has a token that is still good. Concurrent callers share one attempt,
// and each waits no longer than its own ctx allows.
func (c *Cloud) Login(ctx context.Context) (Login, error) {
	s, err := c.session(ctx, &c.account)
	if err != nil {
		return Login{}, err
	}
	return s.login, nil
}

// session is a token and what came with it. It never changes.
type session struct {
	token              cloudconfig.Secret
	login              Login
	catalog            catalog
	renewAt, expiresAt time.Time
	// keystone is the root of the API that issued it, and domain is its project's.
	keystone, domain string
}

// account is someone that Slipway signs in as.
type account struct {
	auth cloudconfig.Auth
	// key tells it from any other, and from itself with other roles. The portal's own is empty.
	key    string
	tokens tokenCache
}

func (c *Cloud) session(ctx context.Context, as *account) (*session, error) {
	s, due, err := as.tokens.get(c.now())
	if !due {
		return s, err
	}
	renewal := c.share(ctx, "sign in "+as.key, func(ctx context.Context) (any, error) {
		// Another attempt may have ended since this one was found due.
		if s, due, err := as.tokens.get(c.now()); !due {
			return s, err
		}
		s, err := c.signIn(ctx, as.auth)
		as.tokens.put(s, Classify(err), c.now())
		return s, err
	})
	if s != nil {
		return s, nil // The old token serves until the new one is there.
	}
	select {
	case result := <-renewal:
		s, _ = result.Val.(*session)
		return s, result.Err
	case <-ctx.Done():
		return nil, &Error{Class: Unavailable, Message: "Keystone did not answer in time", cause: ctx.Err()}
	}
}

// tokenCache holds the outcome of the last sign-in, and decides when the next is due.
type tokenCache struct {
	mu        sync.Mutex
	current   *session
	refusal   *Error
	hold      time.Duration
	notBefore time.Time
}

// get returns the session, if it has not expired, and whether to sign in. If there is no session
// and no sign-in is due, it returns the refusal that still stands.
func (t *tokenCache) get(now time.Time) (s *session, due bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	held := now.Before(t.notBefore)
	if t.current != nil && now.Before(t.current.expiresAt) {
		return t.current, !held && !now.Before(t.current.renewAt), nil
	}
	if held && t.refusal != nil {
		refusal := *t.refusal
		refusal.RetryAfter = t.notBefore.Sub(now)
		return nil, false, &refusal
	}
	return nil, true, nil
}

func (t *tokenCache) put(s *session, failure *Error, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case failure == nil:
		t.current, t.refusal, t.hold, t.notBefore = s, nil, 0, time.Time{}
	case failure.Class == Credentials:
		t.hold = min(max(t.hold*holdGrowth, firstHold), longestHold)
		t.refusal, t.notBefore = failure, now.Add(t.hold)
	default:
		// This spaces out early renewals only: a caller with no token may try again at once.
		t.refusal, t.notBefore = nil, now.Add(firstHold)
	}
}

// drop forgets a session that a service turned away, unless it has been replaced already.
func (t *tokenCache) drop(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == s {
		t.current = nil
	}
}
