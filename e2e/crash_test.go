package e2e

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestKilledMidwayItEndsWithOneOfEach(t *testing.T) {
	t.Parallel()
	c, _ := simulator(t, simcloud.Options{Instant: true})
	p := startPortal(t, c, "--resend-after", "5s")
	interrupt := func(r request, afterSteps ...int) {
		t.Helper()
		for _, steps := range afterSteps {
			eventually(t, "there is progress", func() bool { return p.reread(r).Progress.Done >= steps })
			p.signal(syscall.SIGKILL)
			p.start(t)
		}
		p.succeed(r)
	}
	interrupt(p.applyEnvironment(), 1, 7, 12, 18)
	c.wantCensus(wholeEnvironment)
	interrupt(p.deleteAll(), 1, 10)
	c.wantCensus(census{})
}

// The worst moment is after the cloud has made a server and before it has said so.
func TestAServerThatWasNeverConfirmedIsAdopted(t *testing.T) {
	for name, test := range map[string]struct {
		signal   syscall.Signal
		exitCode int
		postgres bool
	}{
		"killed":               {syscall.SIGKILL, -1, false},
		"killed on PostgreSQL": {syscall.SIGKILL, -1, true},
		"drained":              {syscall.SIGTERM, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if test.postgres {
				flags = []string{"--database-url", storetest.PostgresURL(t)}
			}
			c, sim := simulator(t, simcloud.Options{Instant: true})
			sim.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Effect: simcloud.HangAfter})
			p := startPortal(t, c, flags...)
			accepted := p.applyEnvironment()
			eventually(t, "Nova has the servers", func() bool { return sim.Census()["server"] == 3 })
			if code := p.signal(test.signal); code != test.exitCode {
				t.Errorf("exit code %d, want %d", code, test.exitCode)
			}
			p.start(t)
			p.succeed(accepted)
			c.wantCensus(wholeEnvironment)
		})
	}
}

func TestADrainWaitsForTheCallsUnderWay(t *testing.T) {
	t.Parallel()
	c, sim := simulator(t, simcloud.Options{Instant: true})
	release := sim.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/networks$", Effect: simcloud.HangAfter})
	p := startPortal(t, c)
	accepted := p.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/24, routed: false}}")
	eventually(t, "Neutron has the network", func() bool { return sim.Census()["network"] == 1 })
	must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.printed(`(draining)`)
	release()
	if code := p.wait(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	// Had the answer been lost, the network would have to be searched for.
	sim.Inject(simcloud.Fault{Method: http.MethodGet, Path: "/networks$"})
	p.start(t)
	p.succeed(accepted)
}
