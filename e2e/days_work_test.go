package e2e

import (
	"flag"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

var guidePictures = flag.String("guide-pictures", "", "a folder for the pictures of the user's guide")

// day is a person at work on the server "first", behind nginx and under a sub-path.
type day struct {
	*browser
	p *portal
	c *cloud
}

// On the lab it is done with the mouse, and on the simulator with the keyboard alone.
func TestADaysWork(t *testing.T) {
	if *guidePictures != "" {
		unhurried, _ := simulator(t, simcloud.Options{})
		workADay(t, unhurried, false)
		return
	}
	onBothClouds(t, func(t *testing.T, c *cloud) { workADay(t, c, c.admin == nil) })
}

func workADay(t *testing.T, c *cloud, byKeyboard bool) {
	d := day{browser: openBrowser(t), c: c}
	d.p, d.byKeyboard = startBehindNginx(t, c), byKeyboard
	d.signIn(d.p)
	d.weighFirstVisit()
	d.launch()
	d.readTimesInKathmandu()
	d.breakAndMendSSH()
	d.attachAndResize()
	d.snapshot()
	d.shelveAndUnshelve()
	d.readLog()
	d.deleteAll()
}

func (d day) picture(name string) {
	if *guidePictures != "" {
		d.eval("document.activeElement.blur(), scrollTo(0, 0)")
		d.view(wide, "light")
		d.save(filepath.Join(*guidePictures, name+".png"), chromedp.CaptureScreenshot())
	}
}

// Its offset, 5:45, is one that no machine that runs the tests is likely to have.
func (d day) readTimesInKathmandu() {
	zone := func(name string) {
		_, err := chromedp.Call(d.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
		must(d.tb, err)
		d.do(chromedp.Reload())
	}
	zone("Asia/Kathmandu")
	defer zone("")
	d.await("time[title]")
	sent, err := time.Parse(time.RFC3339, d.eval("document.querySelector('time').dateTime"))
	must(d.tb, err)
	if shown, want := d.eval("document.querySelector('time').title"), sent.Add(345*time.Minute).Format("3:04:05"); !strings.Contains(shown, want) {
		d.tb.Errorf("%v is shown as %q, and not with %s", sent, shown, want)
	}
}

func (d day) weighFirstVisit() {
	_, err := chromedp.Call(d.ctx, network.ClearBrowserCache, struct{}{})
	must(d.tb, err)
	d.follow(`nav a[href$="/teams/default"]`)
	size, err := strconv.Atoi(d.eval(`performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`))
	must(d.tb, err)
	if d.tb.Logf("a first visit loads %d bytes", size); size < 10_000 || size >= 150_000 {
		d.tb.Error("that is not between the style sheet's size and 150 kB")
	}
}

func (d day) launch() {
	d.clicks = 0
	d.follow(`main a[href$="/new/server"]`)
	d.await("[name=image]:checked") // a portal that has just started may still be reading the cloud
	d.fill("name", "first")
	d.fill("ssh_key", publicKey)
	d.await("#plan [data-resource=first]")
	d.picture("launch")
	d.confirm()
	d.picture("request")
	if d.tb.Logf("a first server takes %d clicks, those into fields included", d.clicks); d.clicks > 5 {
		d.tb.Error("that is more than 5")
	}
	if line, address := d.text("#ssh"), d.output("public_ip"); address == "" || !strings.Contains(line, "ssh debian@"+address) {
		d.tb.Errorf("the page offers %q for the address %q", line, address)
	}
	d.c.wantCensus(census{"networks": 1, "subnets": 1, "routers": 1, "ports": 2, "security_groups": 1, "security_group_rules": 1,
		"floatingips": 1, "keypairs": 1, "servers ACTIVE": 1})
}

func (d day) breakAndMendSSH() {
	d.visit("allow-ssh")
	d.follow(`#resource a[href$="/edit"]`)
	d.follow(`button[value="remove:0"]`)
	d.confirm()
	if rules := d.sshRules(); len(rules) > 0 {
		d.tb.Fatalf("the rule is still there: %v", rules)
	}

	// nginx passes on what the browser claims, and only nginx is to be believed.
	_, err := chromedp.Call(d.ctx, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{"X-Forwarded-For": "198.51.100.9"}})
	must(d.tb, err)
	d.visit("first")
	d.follow(`form[action$="/diagnosis"] button`)
	d.await(`#check-rules[data-verdict=wrong]`)
	if note := d.text("#origin"); !strings.Contains(note, "came from 127.0.0.1.") {
		d.tb.Errorf("the portal is wrong about the browser's address: %s", note)
	}
	d.fill("from", "203.0.113.7")
	d.follow("#origin button")
	d.picture("diagnosis")
	d.follow(`#verdict button[value=fix]`)
	d.withoutReload(func() { d.await(`#check-rules[data-verdict=fine]`) })
	d.rest()
	if rules := d.sshRules(); len(rules) != 1 || rules[0]["remote_ip_prefix"] != "203.0.113.7/32" {
		d.tb.Fatalf("the rules for SSH are %v", rules)
	}
}

func (d day) attachAndResize() {
	id := d.output("server_id")
	d.visit("first")
	d.follow(`#resource a[href$="/edit"]`)
	d.click("#fold-storage summary")
	d.fill("volume_gb", "1")
	d.confirm()
	if volumes := d.c.list("volumev3", "/volumes/detail", "volumes", id); len(volumes) != 1 || volumes[0]["status"] != "in-use" {
		d.tb.Fatalf("the server's volumes are %v", volumes)
	}

	d.visit("first")
	d.follow(`#controls a[href$="#field-flavor"]`)
	d.click(`label:has([name=flavor][value="m1.medium"])`)
	d.confirm()
	if server := d.server(); server["id"] != id || server["status"] != "ACTIVE" || server["flavor"].(object)["original_name"] != "m1.medium" {
		d.tb.Fatalf("after the resize the server is %v", server)
	}
}

func (d day) snapshot() {
	d.visit("first")
	d.picture("server")
	d.follow(`#resource a[href*="/new/snapshot"]`)
	d.fill("name", "evening")
	d.confirm()
	if images := d.snapshots(); len(images) != 1 || images[0]["status"] != "active" || images[0]["id"] != d.p.resource("evening").Outputs["snapshot_id"] {
		d.tb.Fatalf("the snapshots are %v", images)
	}
}

func (d day) shelveAndUnshelve() {
	d.visit("first")
	for _, turn := range [][3]string{{"shelve", "Shelved", "SHELVED_OFFLOADED"}, {"start", "Running", "ACTIVE"}} {
		d.follow("#controls button[value=" + turn[0] + "]")
		d.withoutReload(func() { d.awaitText("#power-first", turn[1]) })
		d.rest()
		if status := d.server()["status"]; status != turn[2] {
			d.tb.Fatalf("after %s the server is %s", turn[0], status)
		}
	}
}

func (d day) readLog() {
	d.follow("#controls button[value=console_log]")
	d.await("#lines li")
	var log struct{ Output string }
	d.c.call("POST", "compute", "/servers/"+d.output("server_id")+"/action", object{"os-getConsoleOutput": object{}}, &log)
	if first, _, _ := strings.Cut(log.Output, "\n"); first == "" || !strings.Contains(d.text("#lines"), first) {
		d.tb.Errorf("the log starts with %q, and the page shows %q", first, d.text("#lines"))
	}
}

func (d day) deleteAll() {
	d.follow(`nav a[href$="/map"]`)
	d.await("[data-shape=first]")
	d.picture("map")
	d.follow(`nav a[href$="/resources"]`)
	d.click("#select-all")
	d.picture("resources")
	d.follow("#bulk button[value=delete]")
	d.confirm()
	d.c.wantCensus(census{})
	if images := d.snapshots(); len(images) > 0 {
		d.tb.Errorf("images are left: %v", images)
	}
}

// confirm sends the form, and watches its request succeed.
func (d day) confirm() {
	d.tb.Helper()
	d.follow("#confirm")
	d.withoutReload(func() { d.await(`#request:not([data-state=queued], [data-state=running]), #confirm`) })
	if d.eval("document.getElementById('request').dataset.state") != "succeeded" {
		d.tb.Fatal("the request has not succeeded")
	}
}

// rest waits for the newest request, which has to succeed.
func (d day) rest() {
	d.tb.Helper()
	var page struct{ Items []request }
	d.p.api("GET", "/teams/default/requests?limit=1", "", &page)
	d.p.succeed(page.Items[0])
}

func (d day) visit(name string) {
	d.tb.Helper()
	d.follow(`nav a[href$="/resources"]`)
	d.follow(`main a[href$="/resources/` + name + `"]`)
}

func (d day) output(key string) string { return d.p.resource("first").Outputs[key] }

func (d day) server() object { return d.c.get("compute", "/servers/"+d.output("server_id"), "server") }

func (d day) sshRules() []object {
	return d.c.list("network", "/security-group-rules?port_range_min=22&project_id="+d.c.project, "security_group_rules")
}

func (d day) snapshots() []object {
	return d.c.list("image", "/v2/images?owner="+d.c.project, "images")
}
