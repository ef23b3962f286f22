package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const vmPage = defaultTeam + "/resources/vm"

// press sends the form that has the button of this intent, with any names and values typed in.
func (p *shown) press(intent string, typed ...string) *shown {
	p.tab.t.Helper()
	form := p.find("value", intent)
	for form.Data != "form" {
		form = form.Parent
	}
	values := url.Values{"intent": {intent}}
	for node := range form.Descendants() {
		if name, named := attribute(node, "name"); named && node.Data == "input" {
			value, _ := attribute(node, "value")
			values.Set(name, value)
		}
	}
	for pair := range slices.Chunk(typed, 2) {
		values.Set(pair[0], pair[1])
	}
	action, _ := attribute(form, "action")
	return p.tab.send(http.MethodPost, p.tab.routeOf(action), values)
}

// settled does the work, and returns the page as it then is.
func (p *shown) settled() *shown {
	p.tab.t.Helper()
	p.is(http.StatusOK).tab.Settle()
	return p.tab.get(p.route)
}

func (p *shown) offers(intents string) *shown {
	p.tab.t.Helper()
	return p.lists("controls", "value", strings.Fields(intents)...)
}

func withVM(t *testing.T) *tab {
	t.Helper()
	b := openTab(t, jobstest.New(t))
	b.standUp("vm", spec.Server{})
	return b
}

func TestAServerOffersWhatFitsItsPower(t *testing.T) {
	b := withVM(t)
	page := b.get(vmPage).says("power-vm", "Running").offers("stop reboot hard_reboot shelve rescue console_log console refresh")
	page.press("stop").offers("console_log console refresh").settled().
		says("power-vm", "Stopped").offers("start shelve rescue console_log refresh").omits("outside Slipway")
	b.get(defaultTeam+"/resources").says("resource-vm", "Stopped")
	page.press("shelve").is(http.StatusPreconditionFailed).says("refusal", "has been changed since")

	b.get(vmPage+"/edit").submit("description", "asleep").succeeds()
	b.get(vmPage+"/edit").submit("intent", "preview", "flavor", "m1.medium").says("restart", "stopped again")
	b.get(vmPage).says("power-vm", "Stopped").press("shelve").settled().says("power-vm", "Shelved").offers("start refresh").
		press("start").settled().press("rescue").succeeds().says("outcome", "vm was put in rescue")
	b.get(vmPage).says("power-vm", "In rescue").offers("unrescue console_log console refresh").press("unrescue").settled().says("power-vm", "Running")
	b.get(vmPage+"/edit").omits("restarts").submit("intent", "preview", "flavor", "m1.medium").says("restart", "restarts the server")

	b.actor.Roles[b.Default.ID] = models.Viewer
	b.get(vmPage).says("power-vm", "Running").omits("/actions", "/rebuild")
}

func TestARebootThatIsSentTwiceHappensOnce(t *testing.T) {
	page := withVM(t).get(vmPage)
	page.press("reboot")
	page.press("reboot").says("resource", "Under way: reboot vm").offers("hard_reboot console_log console refresh").
		settled().omits("Under way").lists("cloud-log", "data-action", "reboot", "create")
}

func TestAServerThatWasStoppedOutside(t *testing.T) {
	b := withVM(t)
	b.RunFor(time.Minute)
	b.Outside(http.MethodPost, "/compute/v2.1/servers/"+b.Resource("vm").Outputs["server_id"]+"/action", `{"os-stop": null}`)
	b.Clock.Step(time.Minute)
	b.get(vmPage).press("reboot").settled().says("resource", "Could not reboot vm: it is stopped.").
		press("refresh").settled().omits("Could not reboot").says("halted-vm", "vm was stopped outside Slipway").says("cloud-log", "Outside Slipway")
	b.get(vmPage+"/edit").submit("description", "asleep").succeeds()
	b.get(vmPage).says("power-vm", "Stopped").press("start").settled().says("power-vm", "Running").omits("halted-vm")
}

func TestARebuildIsConfirmed(t *testing.T) {
	b := withVM(t)
	before := b.Resource("vm").Outputs
	page := b.get(vmPage+"/rebuild").says("losses", "system disk")
	page.submit().is(http.StatusConflict).says("rebuild", "nothing was changed")
	confirmation, _ := attribute(page.find("name", "allow_replace"), "value")
	page.submit("allow_replace", confirmation, "image", "no-such").is(http.StatusUnprocessableEntity).says("field-image-fault", "no-such")
	other := page.each("field-image", "value")
	other = slices.DeleteFunc(other, func(name string) bool { return name == "debian-12" })
	first := page.submit("allow_replace", confirmation, "image", other[0]).succeeds()
	if again := page.submit("allow_replace", confirmation, "image", other[0]); again.route != first.route {
		t.Errorf("sent again, it led to %s", again.route)
	}
	if after := b.Resource("vm").Outputs; after["server_id"] == before["server_id"] || after["private_ip"] != before["private_ip"] {
		t.Errorf("it went from %v to %v", before, after)
	}
	b.get(vmPage).says("details", other[0])
	b.get(defaultTeam + "/resources/net/rebuild").is(http.StatusNotFound)
}

func TestARebuildOffersOnlyTheImagesAllowed(t *testing.T) {
	b := withVM(t)
	b.changeTeam(models.TeamChange{Allowed: models.Allowed{models.AllowedImages: {"debian-12"}}})
	b.get(vmPage+"/rebuild").lists("field-image", "value", "debian-12")
}

func TestTheServersOfEnvironmentsAndPools(t *testing.T) {
	const at = defaultTeam + "/resources/"
	b := withVM(t)
	b.Succeed(b.Apply(instance("desk", "workstation", spec.Values{"image": "debian-12"}),
		intake.Item{Name: "fleet", Spec: &spec.Pool{Replicas: new(1), Server: spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}}))
	b.get(at+"desk").says("ssh-desk-server", "ssh debian@").press("stop").settled().says("power-desk-server", "Stopped").says("parts", "Stopped")
	b.get(at + "desk-server").omits("Resize")
	page := b.get(at + "desk-server/rebuild").omits(`name="image"`)
	confirmation, _ := attribute(page.find("name", "allow_replace"), "value")
	page.submit("allow_replace", confirmation).succeeds()
	b.get(at+b.Resource("fleet").Outputs["servers"]).offers("reboot hard_reboot rescue console_log console refresh").omits("Resize", "Rebuild")
}

func TestTheConsoleIsForMembers(t *testing.T) {
	b := withVM(t)
	b.get(vmPage+"/log").says("log", "No log has been read")
	page := b.get(vmPage).press("console_log").says("log", "Under way").settled().says("lines", "Linux version", "vm login:")
	page.press("preview", "q", "CLOUD-INIT[").lists("lines", "data-line", "3", "5").says("found", "2 lines")
	if file := page.press("download").html; !strings.HasPrefix(file, "[    0.000000] Linux") {
		t.Errorf("the download is %q", file)
	}
	b.get(vmPage).omits("Read the console log")
	reading := b.Succeed(b.Submit(intake.Order{Action: "console_log", Items: []intake.Item{{Name: "vm"}}}))
	logRequest := b.get("/requests/"+reading.ID).says("lines", "vm login:")
	console := b.get(vmPage).press("console").succeeds()
	if link, _ := attribute(console.find("id", "console"), "href"); !strings.Contains(link, "token=") {
		t.Errorf("the console is at %q", link)
	}
	b.get(defaultTeam+"/activity").omits("login:", "token=")

	b.actor.Roles[b.Default.ID] = models.Viewer
	b.get(vmPage + "/log").is(http.StatusForbidden)
	b.get(logRequest.route).omits("login:").says("outcome", "Only members")
	b.get(console.route).omits("token=").says("outcome", "Only members")
}

func TestAServerThatBootsFromAVolumeIsOfferedNoRescue(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("vm", spec.Server{BootDiskGB: 20})
	const page = defaultTeam + "/resources/vm"
	b.get(page).omits(`value="rescue"`, `id="power-vm" role=`) // and its heading alone tells of its power
	b.send(http.MethodPost, page+"/actions", url.Values{"intent": {"rescue"}, "etag": {"*"}}).is(http.StatusConflict).says("refusal", "take a snapshot")
}
