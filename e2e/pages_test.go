package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestAPageKeepsWhatIsTypedAndCatchesUpAfterARestart(t *testing.T) {
	t.Parallel()
	b := openBrowser(t)
	c, _ := simulator(t, simcloud.Options{Instant: true})
	p := startPortal(t, c)
	b.signIn(p)
	p.succeed(p.apply("{name: one, kind: volume, spec: {size_gb: 1}}"))
	b.do(chromedp.Navigate(p.url + "/teams/default/resources"))
	b.withoutReload(func() {
		b.fill("q", "vol")
		b.await(`#connection[data-state=live]`)
		p.apply("{name: vol-two, kind: volume, spec: {size_gb: 1}}")
		b.await(`[data-resource=vol-two][data-state=ready]`)

		// What happens while the page has no socket is found by sequence number.
		address := strings.TrimPrefix(p.url, "http://")
		p.signal(syscall.SIGTERM)
		b.await(`#connection[data-state=offline]`)
		p.start(t)
		p.succeed(p.apply("{name: vol-three, kind: volume, spec: {size_gb: 1}}"))
		p.signal(syscall.SIGTERM)
		p.args = append(p.args, "--listen", address)
		p.start(t)
		b.await(`[data-resource=vol-three][data-state=ready]`)
		b.await(`#connection[data-state=live]`)

		if got := b.eval("document.activeElement.name + '=' + document.activeElement.value"); got != "q=vol" {
			t.Errorf("the focus is on %s", got)
		}
	})
}
