package server

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/web"
)

// SignInSettings are the flags that say how people get in, and how fast they may call.
type SignInSettings struct {
	NoLocalPasswords   bool          `help:"Take no passwords of Slipway's own. One-time links still work."`
	ProviderSignInLife time.Duration `default:"12h" help:"How long a sign-in through Keystone or OpenID Connect lasts, and so outlives a role that is lost there."`

	KeystoneSignIn bool     `help:"Let people sign in with their OpenStack name and password."`
	KeystoneCloud  string   `placeholder:"NAME" help:"The cloud whose Keystone is asked. Else the default cloud."`
	KeystoneDomain string   `default:"Default" help:"The domain that the sign-in form starts with."`
	KeystoneRoles  []string `default:"member,_member_,manager,admin" help:"The roles that get a linked project's team role. Any other makes a viewer."`

	OIDCIssuer       string   `name:"oidc-issuer" placeholder:"URL" help:"Let people sign in at this OpenID Connect provider."`
	OIDCClientID     string   `name:"oidc-client-id" placeholder:"ID" help:"What the provider knows Slipway as."`
	OIDCClientSecret string   `name:"oidc-client-secret" placeholder:"SECRET" help:"That client's secret, unless it is a public one."`
	OIDCName         string   `name:"oidc-name" default:"single sign-on" help:"What follows \"Sign in with\" on its button."`
	OIDCScopes       []string `name:"oidc-scopes" placeholder:"SCOPE" help:"Scopes beside openid. Else profile, email and, if the provider lists it, groups."`
	OIDCGroupsClaim  string   `name:"oidc-groups-claim" default:"groups" help:"The claim that lists a person's groups. Dots lead into objects."`
	OIDCAdminGroups  []string `name:"oidc-admin-groups" placeholder:"GROUP" help:"Groups whose people are admins of the portal."`

	RateLimit float64 `default:"100" help:"Calls a second that each token and each person may keep up; 0 is no limit."`
	RateBurst int     `default:"2000" help:"Calls that each may make at once, before --rate-limit counts."`
}

func (s *SignInSettings) checkSignIn() error {
	var errs []error
	fault := func(wrong bool, format string, args ...any) {
		if wrong {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	s.OIDCClientSecret = strings.TrimSpace(s.OIDCClientSecret) // as read from a file, it may end in a newline
	oidc := s.OIDCIssuer != ""
	fault(s.NoLocalPasswords && !oidc && !s.KeystoneSignIn, "--no-local-passwords: nobody could sign in; give --keystone-sign-in or --oidc-issuer too")
	fault(s.ProviderSignInLife > models.SignInLife, "--provider-sign-in-life: must be 30d at most")
	fault(s.KeystoneCloud != "" && !s.KeystoneSignIn, "--keystone-cloud: does nothing without --keystone-sign-in")
	fault(oidc && !soundIssuer(s.OIDCIssuer), "--oidc-issuer: must be an https address such as https://id.example.org/realms/staff; http is only for loopback")
	fault(oidc && s.OIDCClientID == "", "--oidc-client-id: is required with --oidc-issuer")
	fault(!oidc && s.OIDCClientID+s.OIDCClientSecret+strings.Join(s.OIDCAdminGroups, "") != "", "--oidc-issuer: is required with the other --oidc settings")
	fault(!(s.RateLimit >= 0), "--rate-limit: must be a number of calls a second, or 0 for no limit")
	fault(s.RateLimit > 0 && s.RateBurst < 1, "--rate-burst: must be at least 1, not %d", s.RateBurst)
	return errors.Join(errs...)
}

func soundIssuer(text string) bool {
	issuer, err := url.Parse(text)
	if err != nil || issuer.Host == "" || issuer.User != nil || issuer.RawQuery != "" || issuer.Fragment != "" {
		return false
	}
	ip, _ := netip.ParseAddr(issuer.Hostname())
	return issuer.Scheme == "https" || issuer.Scheme == "http" && (ip.IsLoopback() || issuer.Hostname() == "localhost")
}

// ways calls no provider, so that one that is down does not stop the start.
func (s *SignInSettings) ways(store *models.Store, clouds []*openstack.Cloud, log *slog.Logger) (web.Ways, error) {
	ways := web.Ways{NoPasswords: s.NoLocalPasswords}
	if s.KeystoneSignIn {
		i := slices.IndexFunc(clouds, func(c *openstack.Cloud) bool { return s.KeystoneCloud == "" || c.Name() == s.KeystoneCloud })
		if i < 0 {
			return ways, fmt.Errorf("--keystone-cloud: %q is not one of the clouds that --cloud names", s.KeystoneCloud)
		}
		ways.Keystone = &keystone{clouds[i], store, *s, log}
	}
	if s.OIDCIssuer != "" {
		ways.OIDC = auth.NewOIDC(auth.OIDCOptions{
			Issuer: s.OIDCIssuer, ClientID: s.OIDCClientID, ClientSecret: s.OIDCClientSecret, Name: s.OIDCName, Scopes: s.OIDCScopes,
			GroupsClaim: s.OIDCGroupsClaim, AdminGroups: s.OIDCAdminGroups, Life: s.ProviderSignInLife, Log: log,
		})
	}
	return ways, nil
}
