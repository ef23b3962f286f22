package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestAPersonFindsSelectsAndIsTold(t *testing.T) {
	t.Parallel()
	c, _ := simulator(t, simcloud.Options{Instant: true})
	b := openBrowser(t)
	p := startPortal(t, c)
	b.signIn(p)
	b.await(`#connection[data-state=live]`)

	// The admin's token asks as the admin, and here in a team that the page does not follow.
	p.api("POST", "/teams", "{name: other}", nil)
	b.withoutReload(func() {
		p.api("POST", "/teams/other/requests", "{name: disk-far, kind: volume, spec: {size_gb: 1}}", nil)
		b.awaitText("#notice", "Create disk-far")
		p.succeed(p.apply("[{name: disk-a, kind: volume, spec: {size_gb: 1}}, {name: disk-b, kind: volume, spec: {size_gb: 1}}]"))
		b.awaitText("#notice", "2 requests succeeded")
	})

	search := func(words, summary string) {
		b.do(chromedp.KeyEvent("/"))
		b.await("#search[open]")
		b.eval("document.activeElement.select()") // unlike a keyboard, chromedp types a key whose keydown was cancelled
		b.do(chromedp.KeyEvent(words))
		b.awaitText("#search-summary", summary)
	}
	search("far", "1 result")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.await("#search:not([open])")
	search("disk", "3 results")
	b.do(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter))
	b.awaitText("h1", "disk-b")
	if told := b.text("#notice"); told != "" {
		t.Errorf("the next page says again: %s", told)
	}

	b.do(chromedp.Navigate(p.url + "/teams/default/resources"))
	b.click("#select-all")
	b.withoutReload(func() {
		p.apply("{name: disk-ab, kind: volume, spec: {size_gb: 1}}")
		b.await(`[data-resource=disk-ab][data-state=ready]`)
	})
	if got := b.text("#selected") + " " + b.eval("document.getElementById('select-all').indeterminate"); got != "2 selected true" {
		t.Errorf("after a live update, the count and whether only some are selected: %s", got)
	}
	b.click("#bulk button[value=delete]")
	b.click("#confirm")
	b.await(`#request[data-state=succeeded]`)
	b.awaitText("h1", "Delete disk-a and disk-b")
}
