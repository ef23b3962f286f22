package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/jobs/webhook"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/server/telemetry"
)

// An admin token that is any shorter gets a warning.
const soundTokenLength = 20

// So that all can be tried on the simulated cloud, with no flag.
var (
	simulatedVLANs = infra.VLANRange{Physnet: "physnet1", First: 100, Last: 199}
	simulatedZone  = strings.TrimSuffix(simcloud.DNSZone, ".")
)

// serve runs the portal until ctx ends, and then drains it.
func serve(ctx context.Context, settings *Settings, configs []cloudconfig.Config, out io.Writer) (err error) {
	log := settings.logger(os.Stderr)
	if settings.AdminToken != "" && len(settings.AdminToken) < soundTokenLength {
		log.Warn("--admin-token is short enough to be guessed; `openssl rand -hex 24` makes a sound one")
	}
	tlsConfig, err := settings.tlsConfig(time.Now, log)
	if err != nil {
		return err
	}
	if settings.traces, err = telemetry.OpenTraces(ctx, version(), log); err != nil {
		return err
	}
	defer settings.traces.Close()
	catalog, err := settings.catalog()
	if err != nil {
		return err
	}
	store, err := models.Open(ctx, models.Options{Dir: settings.Data, URL: settings.DatabaseURL, KeyRing: settings.KeyRing})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	watch := &outageWatch{store: store, log: log}
	log = withoutEchoes(log, store)
	listener, err := listen(ctx, settings.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := startTelling(ctx, store, settings, listener.Addr().String(), log); err != nil {
		return err
	}
	holder, err := store.HoldRing(ctx)
	if err != nil {
		return err
	}
	defer leaveRing(ctx, holder)
	jobQueue, err := queue.Open(ctx, store)
	if err != nil {
		return err
	}

	simulated := len(configs) == 0
	if err := store.Join(ctx, simulated); err != nil {
		return err
	}
	var simulator *simcloud.Cloud
	if simulated {
		if simulator, err = simcloud.New(simcloud.Options{Dir: filepath.Join(settings.Data, "simcloud")}); err != nil {
			return err
		}
		config, stop, err := embedSimulator(ctx, simulator)
		if err != nil {
			return err
		}
		defer stop() // after the pool has drained
		configs = append(configs, config)
	}
	clouds, err := connectClouds(ctx, store, configs, settings.CallTimeout, simulated)
	if err != nil {
		return err
	}
	defer func() {
		for _, cloud := range clouds {
			cloud.Close()
		}
	}()

	ways, err := settings.ways(store, clouds, log)
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	policy := settings.policy
	if simulated && policy.VLANs == nil {
		policy.VLANs = []infra.VLANRange{simulatedVLANs}
	}
	if simulated && policy.DNSZones == nil {
		policy.DNSZones = []string{simulatedZone}
	}
	door := intake.New(store, jobQueue, intake.Options{
		CrossZoneVolumes: settings.CrossZoneVolumes, Policy: policy, Catalog: catalog, Leases: settings.terms, Prices: settings.prices,
	})
	admin := newConsole(settings, clouds, simulator)
	site := newSite(store, door, admin, ways, settings, ctx.Done(), log)
	signInRoute, err := site.auth.Bootstrap(ctx)
	if err != nil {
		return err
	}
	webhooks := webhook.NewSender(settings.egress)
	defer webhooks.Close()
	engine := jobs.New(store, jobQueue, door, clouds, jobs.Options{
		RotateKeysEvery: settings.rotateKeysEvery,

		Mail: settings.mail, Webhooks: webhooks, Monitor: admin.monitor, KeepHistory: settings.keepHistory,

		ResendAfter: settings.ResendAfter, SweepInterval: settings.SweepInterval, CallsPerService: settings.CallsPerService, Log: log,
	})
	group.Go(func() error { return engine.Run(ctx) })
	group.Go(func() error { return site.hub.Run(ctx) })
	group.Go(func() error { site.auth.Run(ctx); return nil })
	group.Go(func() error { return watch.run(ctx) })
	group.Go(func() error { watchRing(ctx, holder, log); return nil })
	group.Go(func() error {
		awaitFirstReading(ctx, store)
		log.Info("listening", "address", listener.Addr().String(), "version", version())
		greet(out, settings.baseURL(listener.Addr().String()), configs, simulated, signInRoute)
		return serveHTTP(ctx, listener, tlsConfig, site, log)
	})
	return group.Wait()
}

func greet(out io.Writer, base string, configs []cloudconfig.Config, simulated bool, signInRoute string) {
	var names []string
	for _, config := range configs {
		names = append(names, config.Name)
	}
	on := "the cloud " + models.Enumerate(names, len(names))
	if simulated {
		on = "a simulated cloud (give --cloud for a real one)"
	}
	text := fmt.Sprintf("Slipway is at %s, on %s.\n", base, on)
	if signInRoute != "" {
		text += fmt.Sprintf("Sign in as admin, once, with this link:\n\n    %s%s\n\n", base, signInRoute)
	}
	_, _ = io.WriteString(out, text) // a closed terminal is no reason to stop
}
