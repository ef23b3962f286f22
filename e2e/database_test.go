package e2e

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("prlimit"); err != nil {
		lacking(t, "prlimit, of util-linux")
	}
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

// verdict is the head of an answer.
type verdict struct {
	Status     string
	StatusCode int
	Header     http.Header
}

// ask makes a call that may fail.
func (p *portal) ask(method, route, body string) (verdict, string) {
	p.tb.Helper()
	sent, err := http.NewRequestWithContext(p.tb.Context(), method, p.url+route, strings.NewReader(body))
	must(p.tb, err)
	if sent.Header.Set("Authorization", "Bearer "+adminToken); !strings.HasPrefix(route, "/api/") {
		sent.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	answer, err := http.DefaultClient.Do(sent)
	must(p.tb, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(p.tb, err)
	return verdict{answer.Status, answer.StatusCode, answer.Header}, string(text)
}

// databaseLine carries connections to the database, and can be cut.
type databaseLine struct {
	net.Listener
	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func layLine(t *testing.T, to string) *databaseLine {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	line := &databaseLine{Listener: listener}
	t.Cleanup(func() {
		line.cut(true)
		must(t, line.Close())
	})
	go func() {
		for near, err := line.Accept(); err == nil; near, err = line.Accept() {
			far, err := new(net.Dialer).DialContext(t.Context(), "tcp", to)
			if err != nil {
				near.Close()
				continue
			}
			line.carry(near, far)
		}
	}()
	return line
}

func (l *databaseLine) carry(near, far net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		if l.down {
			ends[0].Close()
			continue
		}
		go func() {
			_, _ = io.Copy(ends[0], ends[1]) // it ends when either is closed
			ends[0].Close()
		}()
	}
}

func (l *databaseLine) cut(down bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.down = down; down {
		for _, conn := range l.conns {
			conn.Close()
		}
	}
}
