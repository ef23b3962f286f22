package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestAServersSnapshotOutlivesItAndIsOutlivedInTurn(t *testing.T) {
	t.Parallel()
	for name, disk := range map[string]func(*spec.Server){"its own disk": nil, "a volume": onVolume} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := tenanted(t, network(), server("vm", disk), snapshot("before", "vm"), launched("copy", "before"))
			id := m.Resource("before").Outputs["snapshot_id"]
			wantEqual(t, id, m.bootedImage("copy"))

			m.Succeed(m.Submit(intake.Order{Items: []intake.Item{launched("vm", "ubuntu-24.04")}, AllowReplace: true}))
			m.wantNoChange(snapshot("before", "vm"))
			m.Succeed(m.Delete("vm"))
			m.Succeed(m.Apply(volume("vm", 1))) // a namesake of another kind
			m.wantNoChange(snapshot("before", "vm"), launched("copy", id))
			m.Succeed(m.Delete("vm"))
			m.wantStored(1, 0, 0)

			m.Succeed(m.Delete("before"))
			m.wantNoChange(launched("copy", id))
			m.Succeed(m.Apply(server("copy", func(s *spec.Server) { s.Image, s.Flavor = id, "m1.large" })))
			m.wantRefusal(models.DefaultTeam, acting(models.ActionRebuild, "copy"), models.CodeInvalid, "has no image")
			m.wantStored(0, 0, 0)
			wantEqual(t, "debian", m.Resource("copy").Login)
		})
	}
}

func TestASourceStaysUntilItsSnapshotIsTaken(t *testing.T) {
	t.Parallel()
	for name, disk := range map[string]func(*spec.Server){"its own disk": nil, "a volume": onVolume} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := tenanted(t, network(), server("vm", disk))
			m.Succeed(m.Submit(intake.Order{Items: []intake.Item{launched("vm", "ubuntu-24.04"), snapshot("first", "vm")}, AllowReplace: true}))
			wantEqual(t, "debian", m.Outside(http.MethodGet, "/image/v2/images/"+m.Resource("first").Outputs["snapshot_id"], "")["os_distro"])
			wantEqual(t, "debian", m.Resource("first").Login)

			taking := m.Apply(snapshot("last", "vm"))
			m.Succeed(m.Delete("vm"))
			m.Succeed(taking)
			m.wantStored(2, 0, 0)
		})
	}
}

func TestASnapshotWaitsForABusyServerAndRefusesAShelvedOne(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	action := "/compute/v2.1/servers/" + m.Resource("vm").Outputs["server_id"] + "/action"
	m.Outside(http.MethodPost, action, `{"shelve": null}`)
	request := m.Apply(snapshot("before", "vm"))
	m.RunFor(time.Second)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "vm is busy (shelving)")
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureRefused, "vm is shelved")

	m.Succeed(m.Submit(acting(models.ActionStart, "vm")))
	m.Succeed(retry(t, m.Portal, request))
	m.wantInvalid("shelve it in a later one", snapshot("after", "vm"), server("vm", func(s *spec.Server) { s.Power = spec.Shelved }))
	m.Succeed(m.Submit(acting(models.ActionShelve, "vm")))
	m.wantInvalid("start it first", snapshot("after", "vm"))
	m.wantNoChange(snapshot("before", "vm"))
}

func TestAVolumesSnapshotIsRestoredAndGoesWithIt(t *testing.T) {
	t.Parallel()
	data := item("data", &spec.Volume{SizeGB: 2, Zone: "zone-b"})
	m := tenanted(t, network(), data, consumer("", "data"))
	m.Succeed(m.Apply(snapshot("nightly", "data")))
	m.wantInvalid("must be at least 2", restored("again", "nightly", 1))
	m.wantInvalid("a snapshot of a volume", launched("copy", "nightly"))
	m.wantInvalid(`did you mean "nightly"`, restored("again", "nighty", 2))
	m.wantInvalid("cannot be replaced while it has the snapshot nightly", item("data", &spec.Volume{SizeGB: 1, Zone: "zone-b"}))
	m.wantInvalid("cannot change", snapshot("nightly", "vm"))
	m.Succeed(m.Apply(item("data", &spec.Volume{SizeGB: 5, Zone: "zone-b"}), snapshot("nightly", "data"),
		server("next", func(s *spec.Server) { s.Volumes = []string{"again"} }), restored("again", "nightly", 3)))
	wantEqual(t, "zone-b", m.Resource("next").Outputs["zone"])
	wantEqual(t, spec.Usage{"volume_gb": 2}, m.Resource("nightly").Uses)

	m.Succeed(m.Delete("vm"))
	m.wantStored(0, 1, 2)
	m.wantRefusal(models.DefaultTeam, acting(models.ActionDelete, "data"), models.CodeInUse, "Cannot delete data: it has snapshots (nightly)")
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "data"}}, Cascade: true}))
	m.wantNoChange(restored("again", "nightly", 3))
	m.wantStored(0, 0, 1)
}

func TestALostSnapshotIsNotTakenAgain(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), snapshot("before", "vm"))
	m.Outside(http.MethodDelete, "/image/v2/images/"+m.Resource("before").Outputs["snapshot_id"], "")
	m.RunFor(6 * time.Minute)
	wantResources(t, m.Portal, "before degraded, net ready, vm ready")
	m.wantRefusal(models.DefaultTeam, acting(models.ActionRepair, "before"), models.CodeInvalid, "cannot be taken again")
	m.Succeed(m.Delete("before"))
}

func TestNothingIsMadeFromItself(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), volume("data", 1))
	m.wantInvalid("would itself be made from", restored("data", "nightly", 1), snapshot("nightly", "data"))
	m.wantInvalid("would itself be made from", launched("vm", "before"), snapshot("before", "vm"))
	m.wantInvalid("would itself be made from", bootingFrom("vm", "disk"), item("disk", &spec.Volume{SizeGB: 1, Image: "before"}), snapshot("before", "vm"))
}

func TestAKeptSystemDisk(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), volume("data", 1), item("disk", &spec.Volume{SizeGB: 2, Image: "ubuntu-24.04", Zone: "zone-b"}), bootingFrom("vm", "disk"))
	m.wantInvalid("already belongs to vm", bootingFrom("next", "disk"))
	m.wantInvalid("no system to boot", bootingFrom("next", "data"))
	id := m.Resource("disk").Outputs["volume_id"]
	m.Succeed(m.Delete("vm"))
	m.Succeed(m.Apply(bootingFrom("next", "disk")))
	m.Succeed(m.Apply(snapshot("before", "next")))
	wantEqual(t, []string{id, "zone-b", "ubuntu"}, []string{m.Resource("disk").Outputs["volume_id"], m.Resource("next").Outputs["zone"], m.Resource("next").Login})

	rebuild := acting(models.ActionRebuild, "next")
	rebuild.Image = "debian-12"
	m.wantRefusal(models.DefaultTeam, rebuild, models.CodeDestructiveChange, "the volume disk would be replaced")
	rebuild.AllowReplace = true
	m.Succeed(m.Submit(rebuild))
	wantEqual(t, "debian", m.Resource("next").Login)
	rebuild.Image = "before"
	m.Succeed(m.Submit(rebuild))
	disk := m.Outside(http.MethodGet, "/volume/v3/{project}/volumes/"+m.Resource("disk").Outputs["volume_id"], "")
	wantEqual(t, true, mentions(disk["volume_image_metadata"], m.Resource("before").Outputs["snapshot_id"]) && disk["status"] == "in-use")
	wantEqual(t, "ubuntu", m.Resource("next").Login)
	m.wantStored(1, 0, 2)
}

func TestOnlyAStrangersSnapshotIsFromOutside(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	m.RunFor(time.Minute)
	m.Succeed(m.Apply(snapshot("before", "vm")))
	m.RunFor(time.Minute)
	m.Outside(http.MethodPost, "/compute/v2.1/servers/"+m.Resource("vm").Outputs["server_id"]+"/action", `{"createImage": {"name": "theirs"}}`)
	m.RunFor(5 * time.Minute)
	db := m.Read(t.Context())
	_, row, _ := db.ServerOf(m.Resource("vm").ID)
	log, _ := db.ActionLog(row.ID)
	wantEqual(t, []bool{true, false}, []bool{log[0].Outside, log[1].Outside})
}
