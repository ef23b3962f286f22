package e2e

import (
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestAPersonLaunchesAServerAndDeletesIt(t *testing.T) {
	t.Parallel()
	c, _ := simulator(t, simcloud.Options{Instant: true})
	b := openBrowser(t)
	p := startPortal(t, c)
	b.signIn(p)
	b.click(`main a[href$="/new/server"]`)
	b.fill("name", "first")
	b.click(`label:has([name=image][value=debian-12])`)
	b.click(`label:has([name=flavor][value="m1.small"])`)
	b.fill("ssh_key", publicKey)
	b.click("#fold-storage summary")
	b.fill("volume_gb", "1")
	b.awaitText("#plan", "first-data")
	b.click("#confirm")

	b.await("#request")
	b.withoutReload(func() { b.await(`#request[data-state=succeeded]`) })
	if line, address := b.text("#ssh"), p.resource("first").Outputs["public_ip"]; address == "" || !strings.Contains(line, "ssh debian@"+address) {
		t.Errorf("the page offers %q for the address %q", line, address)
	}
	holds := census{"networks": 1, "subnets": 1, "routers": 1, "ports": 2, "security_groups": 1, "security_group_rules": 1,
		"floatingips": 1, "keypairs": 1, "servers ACTIVE": 1, "volumes in-use": 1}
	c.wantCensus(holds)

	b.click(`#outcome a[href$="/resources/first"]`)
	b.click(`#resource a[href$="/delete"]`)
	b.click("#confirm")
	b.await("#request")
	b.withoutReload(func() { b.await(`#request[data-state=succeeded]`) })
	c.wantCensus(census{"networks": 1, "subnets": 1, "routers": 1, "ports": 1, "security_groups": 1, "security_group_rules": 1, "volumes available": 1})
	p.succeed(p.deleteAll())
	c.wantCensus(census{})
}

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
