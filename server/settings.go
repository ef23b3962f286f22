package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/spec"
)

// Settings are the portal's flags. Each is also a variable, SLIPWAY_<FLAG>, and a key of the --config file.
type Settings struct {
	Config configFile `placeholder:"FILE" help:"YAML file of settings, keyed as these flags."`

	Listen         string   `default:"127.0.0.1:8080" help:"Address to serve on."`
	PublicURL      string   `placeholder:"URL" help:"Where people reach the portal, sub-path included."`
	TrustedProxies []string `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For counts."`
	AdminToken     string   `placeholder:"TOKEN" help:"A bearer token of the user admin, for unattended set-up."`

	TLSSettings
	MonitoringSettings
	SignInSettings

	Data        string `default:"./slipway-data" help:"Folder for the SQLite file, the key ring and the simulator's state."`
	DatabaseURL string `placeholder:"URL" help:"postgres://… in place of SQLite."`

	KeyRing         string `placeholder:"DIR" help:"Folder of the keys that seal stored secrets. The default is keys in --data."`
	RotateKeysEvery string `placeholder:"DURATION" help:"Time between rotations of the key ring; 0 is never. The default is 30d on SQLite and 0 on PostgreSQL."`

	Cloud            []string      `placeholder:"NAME" help:"Entry of clouds.yaml; repeatable, the first is the default. Else OS_CLOUD, --openrc, OS_* variables or the simulator."`
	Openrc           string        `placeholder:"FILE" help:"An openrc script, which is read and never run."`
	CallTimeout      time.Duration `default:"60s" help:"Limit on one OpenStack call."`
	ResendAfter      time.Duration `default:"15s" help:"How long a create of unknown outcome is searched for before it is sent again."`
	SweepInterval    time.Duration `default:"5m" help:"Time between checks for drift and orphans."`
	StuckAfter       time.Duration `default:"5m" help:"Time without progress that makes a request stuck."`
	CallsPerService  int           `default:"16" help:"Most calls under way at once to one service of one cloud."`
	CrossZoneVolumes bool          `help:"The clouds attach a volume to a server of another zone."`

	VLANRange     []string `name:"vlan-range" placeholder:"PHYSNET:FIRST-LAST" help:"VLANs for physical networks, such as physnet1:100-199; repeatable."`
	IdentityRoles []string `default:"member,reader,load-balancer_member" help:"The roles that an identity may ask for."`
	IdentityQuota []string `placeholder:"KEY=N" help:"An identity's quota where it names none, and the most that a member may ask for, such as vcpus=20,ram_gb=50. Else the cloud's defaults."`
	DNSZones      []string `name:"dns-zones" placeholder:"ZONE" help:"Designate zones, of the portal's own project, that endpoints' hosts may be in."`
	Blueprints    string   `placeholder:"DIR" help:"A folder of blueprints, beside those built in. One takes the place of its namesake."`

	LeaseSettings
	TellingSettings

	policy  spec.Policy
	public  *url.URL
	proxies []netip.Prefix

	rotateKeysEvery time.Duration
}

// Validate is called by the parser. It reports all that is wrong at once.
func (s *Settings) Validate() error {
	errs := []error{s.checkSignIn(), s.LeaseSettings.read(), s.TellingSettings.read(), s.parseKeySchedule()}
	errs = append(errs, s.checkTLS(), s.checkMetricsToken())
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		errs = append(errs, fmt.Errorf("--listen: %q is not an address such as 127.0.0.1:8080 or :8080", s.Listen))
	}
	if s.PublicURL != "" {
		public, err := url.Parse(strings.TrimRight(s.PublicURL, "/"))
		if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Host == "" ||
			public.User != nil || public.RawQuery != "" || public.Fragment != "" {
			errs = append(errs, errors.New("--public-url: must be a plain address such as https://portal.example.org or https://example.org/portal"))
		}
		s.public = public
	}
	s.proxies = nil
	for _, proxy := range s.TrustedProxies {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(proxy))
		if address, addressErr := netip.ParseAddr(strings.TrimSpace(proxy)); addressErr == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("--trusted-proxies: %q is not an address or a range such as 10.0.0.0/8", proxy))
		}
		s.proxies = append(s.proxies, prefix)
	}
	s.AdminToken = strings.TrimSpace(s.AdminToken) // as read from a file, it may end in a newline
	if s.CallsPerService < 1 || s.CallsPerService > 1000 {
		errs = append(errs, fmt.Errorf("--calls-per-service: must be between 1 and 1000, not %d", s.CallsPerService))
	}
	return errors.Join(append(errs, s.readRoles(), s.readQuota(), s.readVLANs(), s.readZones())...)
}

func (s *Settings) cloudConfigs() ([]cloudconfig.Config, error) {
	return cloudconfig.Load(cloudconfig.Sources{
		Clouds: s.Cloud, OpenRC: s.Openrc, Env: os.Environ(), Prompt: cloudconfig.TerminalPrompt(os.Stdin, os.Stderr),
	})
}

// baseURL is what links that are printed start with.
func (s *Settings) baseURL(listening string) string {
	if s.public != nil {
		return s.public.String()
	}
	return s.ownURL(listening)
}
