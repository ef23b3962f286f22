package server

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkClouds signs in to each cloud and prints what Slipway may do there, or the cause and the next
// step. It changes nothing. A cloud fails if its sign-in does, or a service of its default region.
func checkClouds(ctx context.Context, out io.Writer, configs []cloudconfig.Config, policy spec.Policy, callTimeout time.Duration) error {
	if len(configs) == 0 {
		_, err := fmt.Fprintln(out, "No cloud is configured, so Slipway will use its simulated one.\n"+
			"To use a real cloud, pass --cloud NAME or --openrc FILE, or set the OS_* variables.")
		return err
	}
	var failed []string
	for i, cfg := range configs {
		r := checkReport{policy: policy}
		if i > 0 {
			r.text.WriteByte('\n')
		}
		if !r.cloud(ctx, cfg, callTimeout) {
			failed = append(failed, cfg.Name)
		}
		if _, err := io.WriteString(out, r.text.String()); err != nil {
			return err
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("the check failed for %s", strings.Join(failed, ", "))
	}
	return nil
}

// checkReport is the text about one cloud.
type checkReport struct {
	text   strings.Builder
	policy spec.Policy
}

func (r *checkReport) row(label, text string) { fmt.Fprintf(&r.text, "  %-18s%s\n", label, text) }

func (r *checkReport) failure(cfg cloudconfig.Config, err error) {
	e := openstack.Classify(err)
	r.row("Failed", e.Error())
	if e.RequestID != "" {
		r.row("Request ID", e.RequestID)
	}
	r.row("Next step", checkAdvice(cfg, e))
}

func (r *checkReport) cloud(ctx context.Context, cfg cloudconfig.Config, callTimeout time.Duration) (ok bool) {
	fmt.Fprintf(&r.text, "Cloud %s\n", cfg.Name)
	r.row("Settings", cfg.Source)
	r.row("Keystone", cfg.Auth.URL)
	if cfg.TLS.Insecure {
		r.row("Warning", "certificates are not verified; set cacert in place of verify: false")
	}
	cloud, err := openstack.NewCloud(cfg, callTimeout)
	if err != nil {
		r.row("Failed", err.Error())
		return false
	}
	defer cloud.Close()
	login, err := cloud.Login(ctx)
	if err != nil {
		r.failure(cfg, err)
		return false
	}
	r.row("Project", fmt.Sprintf("%s (%s)", login.ProjectName, login.ProjectID))
	r.row("User", fmt.Sprintf("%s, by %s", login.UserName, cfg.Auth.Method))
	r.row("Roles", joinOr(login.Roles, "none"))
	if slices.Equal(login.Roles, []string{"reader"}) {
		r.row("Warning", "most clouds let a reader create nothing; ask for the role member")
	}
	r.administration(ctx, cloud, login)

	fmt.Fprintf(&r.text, "\nRegion %s of %s (default)\n", login.Regions[0], cfg.Name)
	ok = r.region(cfg, readRegion(ctx, cloud, login, login.Regions[0]), true)
	if len(login.Services[login.Regions[0]]) == 0 {
		r.row("Warning", "nothing can be made in the default region; check interface and region_name")
	}
	for _, name := range login.Regions[1:] {
		fmt.Fprintf(&r.text, "\nRegion %s of %s\n", name, cfg.Name)
		r.region(cfg, readRegion(ctx, cloud, login, name), false)
	}
	return ok
}

func (r *checkReport) region(cfg cloudconfig.Config, o regionOffer, first bool) (ok bool) {
	if len(o) == 0 {
		r.row("Services", "none that Slipway uses, on the chosen interface")
		return true
	}
	r.row("Services", o.services())
	r.row("Servers", o.servers())
	r.row("Own networks", o.ownNetworks())
	r.row("Public addresses", o.publicAddresses())
	r.row("Shared networks", o.sharedNetworks())
	r.row("Volumes", o.volumes())
	r.row("Buckets", o.buckets())
	r.row("Databases", o.databases())
	r.row("Endpoints", o.endpoints())
	if first {
		r.row("Host names", o.hosts(r.policy.DNSZones))
	}
	label := "Quota"
	for _, service := range infra.Services {
		if figures := o.quota(service); figures != "" {
			r.row(label, figures)
			label = ""
		}
	}
	ok = true
	for _, service := range infra.Services {
		if err := o[service].err; err != nil {
			r.failure(cfg, err)
			ok = false
		}
	}
	return ok
}

// readRegion asks all of a region's services at once, so that those that hang cost one timeout.
func readRegion(ctx context.Context, cloud *openstack.Cloud, login openstack.Login, name string) regionOffer {
	region, err := cloud.Region(ctx, name)
	services := login.Services[name]
	answers := make([]serviceOffer, len(services))
	var wg sync.WaitGroup
	for i, service := range services {
		if answers[i].err = err; err == nil {
			wg.Go(func() { answers[i].err = region.Inventory(ctx, service, &answers[i].Inventory) })
		}
	}
	wg.Wait()
	offer := regionOffer{}
	for i, service := range services {
		offer[service] = answers[i]
	}
	return offer
}
