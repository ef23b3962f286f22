package web_test

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

const newServer = defaultTeam + "/new/server"

func (b *tab) hasSpec(name string, want spec.Spec) {
	b.t.Helper()
	if diff := cmp.Diff(want, b.Resource(name).Spec); diff != "" {
		b.t.Errorf("the spec of %s (-want +got):\n%s", name, diff)
	}
}

func TestFirstServerBringsWhatItNeedsAndTheSecondReusesIt(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(newServer).lists("plan", "data-resource", "server-1", "private-net", "allow-ssh")
	form.submit("name", "web", "ssh_key", adasKey+"\r\n", "volume_gb", "5").succeeds().says("ssh", "ssh debian@198.18.")
	want := spec.Server{
		Flavor: "m1.small", Image: "debian-12", Network: "private-net", SecurityGroups: []string{"allow-ssh"},
		SSHKey: adasKey, PublicIP: true, Volumes: []string{"web-data"},
	}
	b.hasSpec("web", &want)

	b.get(newServer).lists("plan", "data-resource", "server-1").omits(`value="web-data"`).submit().succeeds()
	want.Volumes = nil
	b.hasSpec("server-1", &want)
	b.get(newServer).lists("plan", "data-resource", "server-2")
}

func TestWhatIsMadeOnTheWayTakesFreeNames(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "private-net", Spec: &spec.Volume{SizeGB: 1}}))
	b.get(newServer).submit("name", "allow-ssh", "intent", "preview").
		lists("plan", "data-resource", "allow-ssh", "private-net-2", "allow-ssh-2")
	const longest = "a23456789-123456789-123456789-123456789-123456789-12345-789-123"
	b.get(newServer).submit("name", longest, "volume_gb", "1").succeeds()
}

func TestServerOnASharedNetwork(t *testing.T) {
	want := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "campus", SecurityGroups: []string{"allow-ssh"}}
	t.Run("because the cloud has no routers", func(t *testing.T) {
		b := openTab(t, jobstest.New(t, simcloud.Routers))
		b.get(newServer).submit().succeeds().says("outcome", "ssh debian@198.19.", "no public address")
		b.hasSpec("campus", &spec.Network{Existing: "campus"})
		b.hasSpec("server-1", want)
	})
	t.Run("by choice", func(t *testing.T) {
		b := openTab(t, jobstest.New(t))
		b.get(newServer).submit("network", "shared:campus").succeeds()
		b.hasSpec("server-1", want)
	})
}

func TestAnotherCloudHasItsOwnNetworks(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{})
	b.get(newServer).omits(`name="location"`) // the simulator's second region has no servers
	b.MustWrite(t, func(tx *models.Tx) error {
		return tx.ConfigureClouds([]*models.Cloud{{Name: "simcloud"}, {Name: "far"}})
	})
	b.get(newServer).submit("location", "far", "intent", "preview").submit().is(http.StatusOK)
	if network, server := b.Resource("private-net"), b.Resource("server-1"); network.Cloud != "far" || server.Cloud != "far" {
		t.Errorf("the network is on %s and the server on %s, want both on far", network.Cloud, server.Cloud)
	}
}

func TestServerFormBeforeTheCloudIsRead(t *testing.T) {
	b := openTab(t, jobstest.On(t, storetest.SQLite(t)))
	form := b.get(newServer).is(http.StatusOK).says("editor", "Reading what simcloud offers")
	b.Drain()
	form.submit("name", "web", "intent", "preview").omits("Reading what").says("plan", "web", "m1.small · debian-12")
}

func TestAFormThatIsSentAsTheCloudIsFirstReadGetsItsDefaultsAndKeepsWhatWasChosen(t *testing.T) {
	b := openTab(t, jobstest.On(t, storetest.SQLite(t)))
	values := b.get(newServer).values()
	values.Del("public_ip")
	values.Del("ssh_rule")
	b.Drain()
	b.send(http.MethodPost, newServer, values).is(http.StatusConflict).says("main", "has its defaults now").omits("is required").submit().succeeds()
	b.hasSpec("server-1", &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "private-net"})
}

func TestRefusedFormKeepsWhatWasTypedAndShowsEachFault(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	page := b.get(newServer).submit(
		"name", "My Server", "flavor", "m1.smal", "volume_gb", "ten", "boot_disk_gb", "-1", "labels", "a=1\r\na=2",
		"user_data", "\r\n#cloud-config</textarea>",
	).is(http.StatusUnprocessableEntity)

	page.says("field-name-fault", `"my-server"`).says("field-flavor-fault", `did you mean "m1.small"?`).
		says("field-volume_gb-fault", "not a whole number").says("field-boot_disk_gb-fault", "must be between").
		says("field-labels-fault", "twice")
	for name, want := range map[string]string{"name": "My Server", "flavor": "m1.smal", "volume_gb": "ten", "user_data": "\r\n#cloud-config</textarea>"} {
		if got := page.values().Get(name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	for fold, want := range map[string]bool{"fold-storage": true, "fold-notes": true, "fold-network": false} {
		if _, open := attribute(page.find("id", fold), "open"); open != want {
			t.Errorf("%s: open is %t, want %t", fold, open, want)
		}
	}
}

func TestFaultOfWhatIsMadeOnTheWayShowsAtTheFieldThatAskedForIt(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(newServer).submit("volume_gb", "-3", "network", "shared:nowhere").is(http.StatusUnprocessableEntity).
		says("field-volume_gb-fault", "must be between").says("field-network-fault", `no shared network "nowhere"`)
}

func TestDoubleClickMakesOneRequest(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(newServer)
	if first, second := form.submit(), form.submit(); first.route != second.route {
		t.Errorf("the clicks led to %s and %s, want one request", first.route, second.route)
	}
	// Going back and typing something else is no repeat.
	form.submit("name", "other").succeeds().says("outcome", "other is ready")
}
