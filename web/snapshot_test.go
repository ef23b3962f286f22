package web_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestAServersSnapshotFromItsButtonToItsRestore(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("vm", spec.Server{})
	const take = defaultTeam + "/new/snapshot?source=vm"
	b.get(defaultTeam+"/resources/vm").lists("snapshots", "href", subPath+take)
	b.get(defaultTeam + "/resources/net").omits("Take a snapshot")
	b.get(take).submit().succeeds()
	name := "vm-" + b.Now().Format("2006-01-02")
	b.get(defaultTeam+"/resources/vm").says("snapshots", name, "Take a snapshot")
	b.get(defaultTeam+"/resources/vm/delete").says("delete", "What stays: net and "+name)

	launch, restore := defaultTeam+"/new/server?image="+name, defaultTeam+"/resources/vm/rebuild?image="+name
	b.get(defaultTeam+"/resources/"+name).lists("use", "href", subPath+launch, subPath+restore, subPath+defaultTeam+"/new/volume?image="+name)
	b.get(launch).says("field-image", "Snapshot of vm", "Signs in as debian").submit("name", "copy").succeeds()
	guarded := b.get(restore).submit().is(http.StatusConflict)
	guarded.submit("allow_replace", guarded.each("rebuild", "value")[len(guarded.each("rebuild", "value"))-1]).succeeds()
	b.get(defaultTeam+"/resources/vm").says("details", name)

	b.get(defaultTeam+"/resources/"+name+"/delete").says("delete", "What stays: copy and vm").submit().succeeds()
	b.get(defaultTeam+"/resources/copy").says("details", "since deleted").says("resource", "ssh debian@")
	b.get(editRoute("copy")).says("plan", "No change")
	b.get(defaultTeam+"/resources/copy/rebuild").says("rebuild", "has no image", "system disk")
}

func TestAVolumesSnapshotIsRestoredAndNamedBeforeItsDelete(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 3}}))
	b.get(defaultTeam+"/new/snapshot?source=data").submit("name", "nightly").succeeds()
	b.get(defaultTeam + "/new/volume?snapshot=nightly").submit().succeeds()
	b.hasSpec("data-restored", &spec.Volume{SizeGB: 3, Snapshot: "nightly"})
	b.get(defaultTeam+"/resources/data/delete").says("snapshots", "data has 1 snapshot").submit().succeeds()
	b.get(editRoute("data-restored")).says("plan", "No change")
}

func TestAnImageFromItsFormToAKeptSystemDisk(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(defaultTeam+"/new/image").submit("name", "golden", "url", "https://ada:s3cr3t@example.org/disk.raw").
		is(http.StatusUnprocessableEntity).says("field-url-fault", "password").omits("s3cr3t").submit("user", "admin").succeeds()
	b.get(editRoute("golden")).says("plan", "No change")
	b.get(defaultTeam+"/new/server?image=golden").submit("name", "vm", "keep_disk", "on").succeeds()
	b.hasSpec("vm-system", &spec.Volume{SizeGB: 20, Image: "golden"})
	b.get(editRoute("vm")).says("plan", "No change")
	b.get(defaultTeam+"/new/server?like=vm").submit("name", "twin", "count", "2").succeeds()
	b.hasSpec(b.Resource("twin-2").Spec.(*spec.Server).BootVolume, &spec.Volume{SizeGB: 20, Image: "golden"})
	b.get(defaultTeam + "/resources/vm/delete").omits("destroyed").submit().succeeds()
	b.get(defaultTeam+"/resources/vm-system").says("use", "Launch from it")
	b.get(defaultTeam+"/new/server?boot_volume=vm-system").submit("name", "next").succeeds()
	b.get(defaultTeam+"/resources/next").says("details", "vm-system").says("resource", "ssh admin@")
}
