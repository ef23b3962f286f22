package e2e

import (
	"strings"
	"syscall"
	"testing"
)

const adminToken = "the-admin-token-of-the-tests"

// portal is `slipway serve` with a data folder of its own.
type portal struct {
	*process
	dir, url  string
	env, args []string
}

// startPortal serves on the cloud or, if that is nil, on the embedded simulator.
func startPortal(tb testing.TB, on *cloud, flags ...string) *portal {
	tb.Helper()
	p := &portal{dir: tb.TempDir(), args: append([]string{"--listen", "127.0.0.1:0", "--admin-token", adminToken}, flags...)}
	if on != nil {
		p.env, p.args = []string{"OS_CLIENT_CONFIG_FILE=" + on.configFile}, append(p.args, "--cloud", on.name)
	}
	p.start(tb)
	return p
}

func (p *portal) start(tb testing.TB) {
	tb.Helper()
	p.process = run(tb, p.dir, p.env, p.args...)
	p.printed(`(Slipway is at) `)
	p.url = "http://" + p.printed(`listening\W+address\W+([\d.:]+)`)
}

func (p *portal) signInLink() string { return p.printed(`(http\S+/sign-in/link\S+)\n`) }

// restart kills the portal, and starts it on the same port once meanwhile has returned.
func (p *portal) restart(tb testing.TB, meanwhile func()) {
	tb.Helper()
	p.signal(syscall.SIGKILL)
	meanwhile()
	p.args = append(p.args, "--listen", strings.TrimPrefix(p.url, "http://"))
	p.start(tb)
}
