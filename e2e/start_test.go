package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func wantExit(t *testing.T, p *process, succeeds bool, says ...string) {
	t.Helper()
	if code := p.wait(); (code == 0) != succeeds {
		t.Errorf("exit code %d", code)
	}
	for _, words := range says {
		if !strings.Contains(p.output(), words) {
			t.Errorf("it does not say %q", words)
		}
	}
}

func TestWithNoConfigurationItServesASimulatedCloudThatLasts(t *testing.T) {
	t.Parallel()
	p := startPortal(t, nil)
	if link := p.signInLink(); !strings.HasPrefix(link, p.url) {
		t.Errorf("the sign-in link is %s", link)
	}
	p.succeed(p.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/24}}"))
	wantExit(t, run(t, p.dir, nil, "--listen", "127.0.0.1:0"), false, "another Slipway process is using")
	address := strings.TrimPrefix(p.url, "http://")
	wantExit(t, run(t, p.dir, nil, "sign-in-link", "--listen", address), true, p.url+"/sign-in/link")
	wantExit(t, run(t, p.dir, nil, "health", "--listen", address), true)

	p.signal(syscall.SIGKILL)
	wantExit(t, run(t, p.dir, nil, "health", "--listen", address), false)
	p.start(t)
	p.succeed(p.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/24, dns: [192.0.2.53]}}"))
}

func TestACloudThatIsDownDoesNotStopTheStart(t *testing.T) {
	t.Parallel()
	c, sim := simulator(t, simcloud.Options{Instant: true})
	heal := sim.Inject(simcloud.Fault{})
	p := startPortal(t, c)
	call(t, http.MethodGet, p.url+"/readyz", http.Header{}, nil, nil)
	accepted := p.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/24}}")
	eventually(t, "the request says why it waits", func() bool { return p.reread(accepted).Waiting.Reason == "backoff" })
	heal()
	p.succeed(accepted)
}

func TestCheckSignsInToSimcloud(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sim := run(t, dir, nil, "simcloud", "--listen", "127.0.0.1:0", "--data", "sim")
	sim.printed(`(OS_CLOUD=simcloud)`)
	env := []string{"OS_CLIENT_CONFIG_FILE=" + filepath.Join(dir, "sim", "clouds.yaml")}
	wantExit(t, run(t, dir, env, "check", "--cloud", "simcloud"), true, "demo", "RegionOne")
	if code := sim.signal(syscall.SIGTERM); code != 0 {
		t.Errorf("simcloud's exit code is %d", code)
	}
	wantExit(t, run(t, dir, env, "check", "--cloud", "simcloud"), false, "refused")
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	const file = "listen: 127.0.0.1:0\npublic_url: https://file.example/portal/\ntrusted-proxies: [10.0.0.0/8, 192.0.2.1]\ncall-timeout: 2m\n"
	for want, given := range map[string]struct{ env, args []string }{
		"https://file.example/portal": {[]string{"SLIPWAY_CONFIG=slipway.yaml"}, nil},
		"https://variable.example":    {[]string{"SLIPWAY_PUBLIC_URL=https://variable.example"}, []string{"--config", "slipway.yaml"}},
		"https://flag.example": {
			[]string{"SLIPWAY_PUBLIC_URL=https://variable.example"}, []string{"serve", "--config", "slipway.yaml", "--public-url", "https://flag.example"},
		},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "slipway.yaml"), []byte(file), 0o600))
		if got := run(t, dir, given.env, given.args...).printed(`Slipway is at (\S+),`); got != want {
			t.Errorf("it is at %s, want %s", got, want)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "slipway.yaml"), []byte("# ours\nlisen: 127.0.0.1:0\n"), 0o600))
	wantExit(t, run(t, dir, nil, "--config", "slipway.yaml"), false, "line 2", `did you mean "listen"?`)
	wantExit(t, run(t, dir, nil, "--listen", "8080", "--public-url", "portal.example"), false, "--listen", "--public-url")
	wantExit(t, run(t, dir, []string{"SLIPWAY_CALL_TIMEOUT=60"}), false, "--call-timeout", "not a duration")
	wantExit(t, run(t, dir, nil, "sign-in-link"), false, "--data")
}
