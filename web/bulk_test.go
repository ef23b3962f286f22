package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func smallServer(name string) intake.Item {
	return intake.Item{Name: name, Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}
}

// ticking returns the list's form with these resources ticked.
func (b *tab) ticking(names ...string) url.Values {
	b.t.Helper()
	list := b.get(defaultTeam + "/resources")
	values := list.values()
	for _, name := range names {
		values.Add("pick", list.each("resource-"+name, "value")[0])
	}
	return values
}

func (b *tab) press(action string, values url.Values) *shown {
	b.t.Helper()
	values.Set("intent", action)
	return b.send(http.MethodPost, defaultTeam+"/selection", values)
}

func TestManyServersAreStoppedStartedAndRebooted(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("a", spec.Server{}, smallServer("b"), smallServer("c"))

	both := b.ticking("a", "b")
	stopping := b.press("stop", both)
	if again := b.press("stop", both); again.route != stopping.route {
		t.Errorf("a double click led to %s and %s", stopping.route, again.route)
	}
	stopping.succeeds().says("request", "Stop a and b")

	asked := b.press("start", b.ticking("a", "b", "c", "net")).lists("suited", "data-resource", "a", "b")
	asked.omits("data-live") // an event would fetch it again, and be led back to the list
	asked.says("left-out", "c is already running.", "net is a network, which has nothing to start.")
	if power := b.Resource("a").Outputs["power"]; power != spec.Stopped {
		t.Errorf("before it was confirmed, a is %s", power)
	}
	asked.submit().succeeds().says("request", "Start a and b")

	b.press("reboot", b.ticking("a", "c")).says("requests", "Reboot a", "Reboot c").omits("Reboot b")
	b.press("shelve", b.ticking("net")).says("main", "Nothing to shelve").omits(`id="confirm"`)
	b.press("stop", b.ticking()).says("main", "Nothing was selected")
	b.press("rebuild", b.ticking("a")).is(http.StatusUnprocessableEntity)
}

func TestManyAreDeletedWithWhatUsesThem(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	data := intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}
	pool := &spec.Pool{Replicas: new(1), Server: spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}
	b.standUp("web", spec.Server{}, data, intake.Item{Name: "pool", Spec: pool})
	children, err := b.Read(t.Context()).Children(b.Resource("pool").ID)
	if err != nil {
		t.Fatal(err)
	}
	child := children[0].Name

	b.press("delete", b.ticking(child, "data")).says("left-out", child+" belongs to pool").lists("doomed", "data-resource", "data")

	ticked := b.ticking("data", "net", child)
	b.Succeed(b.Delete("data"))
	b.Succeed(b.Apply(data))
	asked := b.press("delete", ticked).lists("left-out", "data-resource", "data").says("selection", "This also deletes pool and web").omits("data-live")

	b.Succeed(b.Apply(smallServer("late")))
	asked = asked.submit().is(http.StatusConflict).says("selection", "Things changed", "This also deletes late, pool and web")
	asked.submit().succeeds()
	b.get(defaultTeam+"/resources").lists("resources", "data-resource", "data")
}

func TestASelectionReachesNoOtherTeam(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{})
	values := b.ticking("web")
	values.Set("intent", "delete")
	b.actor.Roles = map[string]models.Role{b.Team(t, "other").ID: models.Owner}
	b.send(http.MethodPost, "/teams/other/selection", values).says("left-out", "web no longer exists").omits(`id="confirm"`)
	b.send(http.MethodPost, "/teams/other/selection", url.Values{"intent": {"stop"}, "pick": {strings.Repeat("\x00", 3)}}).is(http.StatusNotFound)
}
