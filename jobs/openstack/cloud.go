// Package openstack speaks to a cloud: it signs in, finds the services, makes calls and tells what
// their failures mean. Nothing here sleeps or retries; that is the loop's job.
package openstack

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/sync/singleflight"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

// Cloud is one configured cloud. It is safe for concurrent use.
type Cloud struct {
	cfg      cloudconfig.Config
	timeout  time.Duration
	provider *gophercloud.ProviderClient
	now      func() time.Time

	flights singleflight.Group
	closed  <-chan struct{}
	cancel  context.CancelFunc

	// account is the portal's own, and tenants maps the ID of an identity's project to its *account.
	account
	tenants sync.Map
	// microversions maps a service's root address to the microversion agreed with it.
	microversions sync.Map
	// meters maps a service to its *callMeter.
	meters   sync.Map
	observer func(context.Context, infra.Exchange)
}

// NewCloud prepares a cloud, whose calls each take callTimeout at most. It makes no network call,
// so that a cloud that is down does not stop the start.
func NewCloud(cfg cloudconfig.Config, callTimeout time.Duration) (*Cloud, error) {
	tlsConfig, err := cfg.TLS.ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("cloud %s: %w", cfg.Name, err)
	}
	provider := &gophercloud.ProviderClient{
		HTTPClient: http.Client{Transport: newTransport(tlsConfig), CheckRedirect: checkRedirect},
	}
	provider.UserAgent.Prepend("slipway")
	open, cancel := context.WithCancel(context.Background())
	return &Cloud{
		cfg: cfg, timeout: callTimeout, provider: provider, now: time.Now, closed: open.Done(), cancel: cancel, account: account{auth: cfg.Auth},
	}, nil
}

// Name is the cloud's name in the configuration.
func (c *Cloud) Name() string { return c.cfg.Name }

// Close ends any sign-in or discovery under way and drops idle connections.
func (c *Cloud) Close() {
	c.cancel()
	c.provider.HTTPClient.CloseIdleConnections()
}

// Region is one region of a cloud, as one project sees it.
type Region struct {
	Name string
	// ProjectID is the only project that calls are made for.
	ProjectID string

	cloud *Cloud
	// as is who the calls are made as, and portal is the portal's own project.
	as     *account
	portal string
	// barred is why an identity's user cannot be used, so that the portal stands in for it.
	barred error
	// user is that user's ID, if it has ever had one, and refused is its password if Keystone has refused that.
	user    string
	refused infra.Secret
}

// Region signs in if need be and returns a region; "" is the default one.
func (c *Cloud) Region(ctx context.Context, name string) (*Region, error) {
	s, err := c.session(ctx, &c.account)
	if err != nil {
		return nil, err
	}
	regions := s.login.Regions
	if name == "" {
		name = regions[0]
	}
	if !slices.Contains(regions, name) {
		return nil, &Error{Class: Refused, Message: fmt.Sprintf("cloud %s has no region %s, only %s",
			c.Name(), name, strings.Join(regions, ", "))}
	}
	return &Region{Name: name, ProjectID: s.login.ProjectID, cloud: c, as: &c.account, portal: s.login.ProjectID}, nil
}

// share runs work once for all who ask for key meanwhile. The work has a deadline of its own, so
// that a caller who gives up does not fail the others.
func (c *Cloud) share(ctx context.Context, key string, work func(context.Context) (any, error)) <-chan singleflight.Result {
	return c.flights.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.timeout)
		defer cancel()
		go func() {
			select {
			case <-c.closed:
				cancel()
			case <-ctx.Done():
			}
		}()
		return work(ctx)
	})
}
