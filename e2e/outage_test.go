package e2e

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	needsPrograms(t, "prlimit")
	survivesOutage(t, "disk is full", nil, func(p *portal, broken bool) {
		if broken {
			must(t, os.Truncate(p.log, 0))
		}
		// The rest of the log fits in this. No commit does, not even the first after the journal has started over.
		limit := map[bool]string{true: "4096", false: "unlimited"}[broken]
		must(t, exec.CommandContext(t.Context(), "prlimit", "--pid", strconv.Itoa(p.cmd.Process.Pid), "--fsize="+limit+":").Run())
	})
}

func TestALostDatabaseLosesNothing(t *testing.T) {
	t.Parallel()
	database, err := url.Parse(storetest.PostgresURL(t))
	must(t, err)
	line := layLine(t, database.Host)
	database.Host = line.Addr().String()
	survivesOutage(t, "cannot be reached", []string{"--database-url", database.String()}, func(_ *portal, broken bool) { line.cut(broken) })
}

// survivesOutage breaks the database while Nova is answering three creates, whose outcomes then cannot be stored.
func survivesOutage(t *testing.T, cause string, flags []string, setBroken func(*portal, bool)) {
	t.Helper()
	c, sim := simulator(t, simcloud.Options{Instant: true})
	release := sim.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Effect: simcloud.HangAfter})
	p := startPortal(t, c, flags...)
	accepted := p.applyEnvironment()
	eventually(t, "Nova has the servers", func() bool { return sim.Census()["server"] == 3 })
	setBroken(p, true)
	release()

	unavailable := func(method, route, body, mediaType string) {
		t.Helper()
		answer, text := p.ask(method, route, body)
		if answer.StatusCode != http.StatusServiceUnavailable || answer.Header.Get("Retry-After") == "" ||
			!strings.HasPrefix(answer.Header.Get("Content-Type"), mediaType) || !strings.Contains(text, cause) {
			t.Fatalf("%s %s: %s %v\n%s", method, route, answer.Status, answer.Header, text)
		}
	}
	// Long enough for River to give up, once, on storing its jobs' ends.
	for ticks, end := time.Tick(time.Second/2), time.Now().Add(10*time.Second); time.Now().Before(end); <-ticks {
		unavailable(http.MethodPut, "/api/v1/teams/default/resources/late", "{kind: volume, spec: {size_gb: 1}}", "application/problem+json")
		unavailable(http.MethodPost, "/sign-in", "name=admin&password=not-the-password", "text/html")
		unavailable(http.MethodGet, "/readyz", "", "text/plain")
	}
	p.printed(`(answering 503)`)
	if _, log, _ := strings.Cut(p.output(), "answering 503"); !strings.Contains(log, cause) || strings.Count(log, "level=ERROR") > 0 {
		t.Errorf("want one error that names the cause, and no other after it:\n%s", log)
	}

	setBroken(p, false)
	p.printed(`(the database is back), and`)
	eventually(t, "it is ready", func() bool {
		answer, _ := p.ask(http.MethodGet, "/readyz", "")
		return answer.StatusCode == http.StatusOK
	})
	p.succeed(accepted)
	c.wantCensus(wholeEnvironment)
}
