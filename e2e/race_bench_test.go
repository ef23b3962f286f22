package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

var (
	raceRuns    = flag.Int("race-runs", 5, "turns that each contender has")
	raceHeat    = flag.Bool("race-heat", true, "have Heat join the race, if the lab runs it")
	tofuPlugins = flag.String("tofu-plugins", "", "a plugin folder that has the OpenStack provider, for OpenTofu to join the race")
)

// A contender gets ready, untimed, to build the reference environment and to remove it.
type contender struct {
	name    string
	prepare func(c *cloud) (up, down func())
}

// BenchmarkTheRace has Slipway and its peers take turns on the lab.
func BenchmarkTheRace(b *testing.B) {
	c := lab(b)
	field := []contender{{"floor", floor}, {"slipway", throughSlipway}}
	if *raceHeat && heatRuns(c) {
		field = append(field, contender{"heat", throughHeat})
	}
	if *tofuPlugins != "" {
		field = append(field, contender{"tofu", throughTofu})
	}
	times := map[string]*timings{}
	for b.Loop() {
		for range *raceRuns {
			for _, racer := range field {
				lap(c, racer.prepare, func(phase string, do func()) {
					if name := racer.name + "-" + phase; times[name] == nil {
						times[name] = new(timings)
					}
					times[racer.name+"-"+phase].time(do)
				})
			}
		}
	}
	median := func(name string) float64 { return percentile(times[name].took, 50) / 1000 }
	for _, racer := range field {
		for _, phase := range []string{"-up", "-down"} {
			if b.Log(racer.name+phase, times[racer.name+phase].took); racer.name != "slipway" {
				reportRatio(b, "s", "slipway"+phase, median("slipway"+phase), racer.name+phase, median(racer.name+phase))
			}
		}
	}
}

// BenchmarkTheCallsForAnEnvironment counts them in a proxy, which would slow the race.
func BenchmarkTheCallsForAnEnvironment(b *testing.B) {
	c := lab(b)
	proxied, proxy := behindProxy(b, c)
	field := []contender{{"slipway", throughSlipway}}
	if *tofuPlugins != "" {
		field = append(field, contender{"tofu", throughTofu})
	}
	calls := func() float64 {
		count, err := strconv.ParseFloat(proxy.ask("calls"), 64)
		must(b, err)
		return count
	}
	for b.Loop() {
		for _, racer := range field {
			lap(proxied, racer.prepare, func(phase string, do func()) {
				before := calls()
				do()
				b.ReportMetric(calls()-before, racer.name+"-"+phase+"-calls")
			})
		}
	}
	b.ReportMetric(0, "ns/op")
}

// lap looks at the project after each phase, so that nobody wins by stopping early.
func lap(c *cloud, prepare func(*cloud) (up, down func()), measure func(phase string, do func())) {
	up, down := prepare(c)
	measure("up", up)
	c.wantCensus(wholeEnvironment)
	measure("down", down)
	c.wantCensus(census{})
}

func reference(tb testing.TB, ending string) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/race/reference." + ending)
	must(tb, err)
	return string(text)
}

func throughSlipway(c *cloud) (up, down func()) {
	p := startPortal(c.tb, c, "--log-level", "debug")
	<-time.After(5 * time.Second) // a portal is a running service: its start is no part of a request
	return func() { p.succeed(p.apply(reference(c.tb, "slipway.yaml"))) }, func() {
		p.succeed(p.deleteAll())
		if p.signal(syscall.SIGKILL); *profiles != "" { // the log has every call, with its time
			must(c.tb, os.WriteFile(filepath.Join(*profiles, time.Now().Format("race-150405.log")), []byte(p.output()), 0o600))
		}
	}
}

func heatRuns(c *cloud) bool {
	sent, err := http.NewRequestWithContext(c.tb.Context(), http.MethodGet, c.endpoints["orchestration"], nil)
	must(c.tb, err)
	answer, err := http.DefaultClient.Do(sent)
	return err == nil && answer.Body.Close() == nil
}

func throughHeat(c *cloud) (up, down func()) {
	var stack string
	await := func(status string) {
		c.await("orchestration", stack+"?resolve_outputs=false", "stack", "stack_status", status)
	}
	return func() {
			var reply struct{ Stack struct{ ID string } }
			c.call(http.MethodPost, "orchestration", "/stacks", object{"stack_name": "race", "template": reference(c.tb, "heat.yaml")}, &reply)
			stack = "/stacks/race/" + reply.Stack.ID
			await("CREATE_COMPLETE")
		}, func() {
			c.call(http.MethodDelete, "orchestration", stack, nil, nil)
			await("DELETE_COMPLETE")
		}
}

func throughTofu(c *cloud) (up, down func()) {
	dir, given := c.tb.TempDir(), lookUpGivens(c)
	must(c.tb, os.WriteFile(filepath.Join(dir, "reference.tf"), []byte(reference(c.tb, "tf")), 0o600))
	tofu := func(args ...string) {
		cmd := exec.CommandContext(c.tb.Context(), "tofu", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "OS_CLIENT_CONFIG_FILE="+c.configFile, "OS_CLOUD="+c.name,
			fmt.Sprint("TF_VAR_public=", given.public), fmt.Sprint("TF_VAR_image=", given.image), fmt.Sprint("TF_VAR_flavor=", given.flavor))
		if output, err := cmd.CombinedOutput(); err != nil {
			c.tb.Fatalf("tofu %s: %v\n%s", args[0], err, output)
		}
	}
	tofu("init", "-plugin-dir="+*tofuPlugins)
	return func() { tofu("apply", "-auto-approve") }, func() { tofu("destroy", "-auto-approve") }
}
