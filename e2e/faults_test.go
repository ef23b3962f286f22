package e2e

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var (
	faultRounds = flag.Int("fault-rounds", 1, "rounds of faults on the lab; in as many as there are faults, each meets each call")
	killRuns    = flag.Uint64("kill-runs", 1, "runs on the lab that are killed at random moments")
	killSeed    = flag.Uint64("kill-seed", 1, "seed of those moments")
)

// faultProxy is lab/faults.py, in front of one project.
type faultProxy struct {
	tb       testing.TB
	commands io.Writer
	answers  *bufio.Scanner
}

// behindProxy returns the project as the portal is to reach it.
func behindProxy(tb testing.TB, c *cloud) (*cloud, *faultProxy) {
	tb.Helper()
	cmd := exec.CommandContext(context.Background(), "lab/faults.py")
	cmd.Stderr = os.Stderr
	commands, err := cmd.StdinPipe()
	must(tb, err)
	answers, err := cmd.StdoutPipe()
	must(tb, err)
	must(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Kill() // a call may still hang in it
		_ = cmd.Wait()
	})
	proxy := &faultProxy{tb, commands, bufio.NewScanner(answers)}
	config, err := os.ReadFile(c.configFile)
	must(tb, err)
	proxied := *c
	proxied.configFile = filepath.Join(tb.TempDir(), "clouds.yaml")
	must(tb, os.WriteFile(proxied.configFile, []byte(strings.Replace(string(config), c.endpoints["identity"], proxy.answer(), 1)), 0o600))
	return &proxied, proxy
}

func (p *faultProxy) answer() string {
	p.tb.Helper()
	if !p.answers.Scan() {
		p.tb.Fatal("the fault proxy has exited")
	}
	return p.answers.Text()
}

func (p *faultProxy) ask(command string) string {
	p.tb.Helper()
	_, err := fmt.Fprintln(p.commands, command)
	must(p.tb, err)
	return p.answer()
}

var (
	labFaults = []string{"drop-reply", "503-after", "land-late", "hang", "429", "401", "html-404"}
	// Each call that makes or removes an object, and the polls.
	labCreates = []string{
		"neutron POST /networks$", "neutron POST /subnets$", "neutron POST /routers$", "neutron PUT /add_router_interface$",
		"neutron POST /security-groups$", "neutron POST /security-group-rules$", "neutron POST /ports$", "neutron POST /floatingips$",
		"nova POST /os-keypairs$", "nova POST /servers$", "cinder POST /volumes$", "nova POST /os-volume_attachments$",
		"nova GET /servers/[0-9a-f-]{36}$", "cinder GET /volumes/[0-9a-f-]{36}$",
	}
	labDeletes = []string{
		"neutron DELETE /floatingips/", "nova DELETE /servers/", "nova DELETE /os-keypairs/", "neutron DELETE /ports/",
		"cinder DELETE /volumes/", "neutron PUT /remove_router_interface$", "neutron DELETE /routers/", "neutron DELETE /networks/",
		"neutron DELETE /security-groups/", "nova GET /servers/[0-9a-f-]{36}$",
	}
)

const oneOfEachType = `
- {name: net, kind: network, spec: {cidr: 10.9.0.0/24}}
- {name: web, kind: security_group, spec: {rules: [{ports: 22}]}}
- {name: data, kind: volume, spec: {size_gb: 1}}
- name: vm
  kind: server
  spec: {flavor: m1.tiny, image: debian-12, network: net, security_groups: [web], volumes: [data], public_ip: true, ssh_key: ` + publicKey + `}`

var oneOfEach = census{
	"networks": 1, "subnets": 1, "routers": 1, "ports": 2, "security_groups": 1, "security_group_rules": 1,
	"floatingips": 1, "keypairs": 1, "servers ACTIVE": 1, "volumes in-use": 1,
}

func TestEveryCallMeetsAFaultOnTheLab(t *testing.T) {
	t.Parallel()
	for round := range *faultRounds {
		t.Run(fmt.Sprint("round ", round), func(t *testing.T) {
			t.Parallel()
			c := lab(t)
			proxied, proxy := behindProxy(t, c)
			// A late call lands after its resend.
			p := startPortal(t, proxied, "--call-timeout", "15s", "--resend-after", "5s")
			under := func(calls []string, submit func() request, want census) {
				t.Helper()
				for i, call := range calls {
					proxy.ask(labFaults[(i+round)%len(labFaults)] + " " + call)
				}
				p.succeed(submit())
				if unused := proxy.ask("unused"); unused != "" {
					t.Errorf("no call met the faults for %s", unused)
				}
				<-time.After(13 * time.Second) // until the last late call has landed
				c.awaitCensus(want)
			}
			under(labCreates, func() request { return p.apply(oneOfEachType) }, oneOfEach)
			under(labDeletes, p.deleteAll, census{})
		})
	}
}

func TestKilledAtRandomMomentsOnTheLab(t *testing.T) {
	t.Parallel()
	for run := range *killRuns {
		t.Run(fmt.Sprint("run ", run), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*killSeed, run))
			c := lab(t)
			p := startPortal(t, c, "--resend-after", "5s")
			interrupt := func(r request, kills int, want census) {
				t.Helper()
				// By progress and then by time, so that it is in the middle however slow the lab is.
				for _, steps := range slices.Sorted(slices.Values(random.Perm(r.Progress.Total - 3)[:kills])) {
					delay := time.Duration(random.IntN(500)) * time.Millisecond
					eventually(t, "there is progress", func() bool { r = p.reread(r); return r.Progress.Done >= steps || r.ended() })
					<-time.After(delay)
					r = p.reread(r)
					p.signal(syscall.SIGKILL)
					t.Logf("killed while %s, after %d of %d steps", r.State, r.Progress.Done, r.Progress.Total)
					p.start(t)
				}
				p.succeed(r)
				c.wantCensus(want)
			}
			interrupt(p.applyEnvironment(), 4, wholeEnvironment)
			interrupt(p.deleteAll(), 2, census{})
		})
	}
}

// awaitCensus gives a twin time to be found and removed.
func (c *cloud) awaitCensus(want census) {
	c.tb.Helper()
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp) && !cmp.Equal(want, c.census()); {
		<-time.After(time.Second)
	}
	c.wantCensus(want)
}
