package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestTheTeamsImageComesBeforeTheClouds(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("old", nil))
	m.RunFor(time.Second)
	m.Succeed(m.Apply(image("debian-12", nil), pool(1, nil), server("vm", nil)))
	wantEqual(t, m.Resource("debian-12").Outputs["image_id"], m.bootedImage("vm"))
	m.Succeed(m.Apply(server("old", func(s *spec.Server) { s.Power = spec.Stopped })))
	targets, _ := m.Read(t.Context()).Targets(m.Resource("old").ID)
	wantEqual(t, []any{1, ""}, []any{len(targets), m.Resource("old").Login})

	m.Succeed(m.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{image("debian-12", func(s *spec.Image) { s.URL += "?v=2" })}}))
	m.wantNoChange(server("vm", nil))
	fleet := pool(1, nil).Name
	m.wantRefusal(models.DefaultTeam, acting(models.ActionDelete, "debian-12"), models.CodeInUse, "Cannot delete debian-12: in use by "+fleet+".")
	m.Succeed(m.Delete(fleet, "debian-12"))
	wantResources(t, m.Portal, "net ready, old ready, vm ready")
}

func TestAFailedFetchSaysWhyAndLeavesNothing(t *testing.T) {
	t.Parallel()
	for url, words := range map[string]string{
		"https://images.example.org/missing.qcow2":        "could not fetch the file: it does not tell why",
		"https://images.invalid/disk.qcow2?signed=s3cr3t": "does not pass filtering: https://images.invalid/disk.qcow2?…",
	} {
		m := tenanted(t, network())
		request := m.Apply(image("golden", func(s *spec.Image) { s.URL = url }))
		m.Settle()
		if failure := m.Reread(request).Failure; failure == nil || !strings.Contains(failure.Message, words) || !strings.Contains(failure.Advice, "URL") {
			t.Errorf("%s ended in %+v, want %q", url, failure, words)
		}
		m.wantStored(0, 0, 0)
		m.Succeed(m.Apply(image("golden", nil), launched("vm", "golden")))
		wantEqual(t, "rocky", m.Resource("vm").Login)
	}
}

func TestOtherTeamsDoNotSeeATeamsDisks(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), image("golden", nil), launched("vm", "golden"), server("plain", nil), volume("data", 1),
		snapshot("before", "vm"), snapshot("nightly", "data"))
	m.Succeed(m.Submit(acting(models.ActionShelve, "vm", "plain")))
	m.RunFor(20 * time.Minute)
	var listed struct{ Images []struct{ ID, Name string } }
	m.OutsideInto("/image/v2/images?visibility=private", &listed)
	wantEqual(t, 4, len(listed.Images))
	wantEqual(t, 0, len(listOrphans(t, m.Portal))) // though a shelved server's image has the properties of ours

	clouds, err := m.Read(t.Context()).Clouds()
	wantEqual(t, nil, err)
	wantEqual(t, 2, len(clouds.Named(jobstest.CloudName).Inventory("").Images))
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.CreateTeam(models.System, "others")
		return err
	})
	names := []string{"golden", "before"}
	for _, private := range listed.Images {
		names = append(names, private.ID, private.Name)
	}
	for _, name := range names {
		m.wantRefusal("others", applying(network(), launched("vm", name)), models.CodeInvalid, fmt.Sprintf("the cloud has no image %q", name)[:30])
	}
	m.wantRefusal("others", applying(restored("data", m.Resource("nightly").Outputs["snapshot_id"], 1)), models.CodeInvalid, "the team has no snapshot")
}

func TestStrayImagesAndSnapshotsAreOrphans(t *testing.T) {
	t.Parallel()
	m := tenanted(t, volume("data", 1), snapshot("nightly", "data"), image("golden", nil))
	_, rows := standing(t, m.Portal)
	for _, row := range rows {
		switch row.Type {
		case "image":
			m.Outside(http.MethodPost, "/image/v2/images", fmt.Sprintf(`{"name": "twin-%s"}`, row.Marker))
		case "volume_snapshot":
			m.Outside(http.MethodPost, "/volume/v3/{project}/snapshots",
				fmt.Sprintf(`{"snapshot": {"volume_id": %q, "metadata": {"slipway": %q}}}`, row.Facts.Parent, row.Marker))
		}
	}
	m.RunFor(6 * time.Minute)
	wantEqual(t, 2, len(listOrphans(t, m.Portal)))
}

func TestSnapshotsStayInTheirIdentitysProject(t *testing.T) {
	t.Parallel()
	m := tenanted(t, identity(nil), within(network()), server("vm", onVolume), snapshot("before", "vm"), launched("copy", "before"))
	wantEqual(t, m.Resource("lab").Outputs["project_id"], m.Outside(http.MethodGet, "/image/v2/images/"+m.Resource("before").Outputs["snapshot_id"], "")["owner"])
	m.wantInvalid("before is in the project of lab", item("open", &spec.Network{Existing: "campus"}),
		server("far", func(s *spec.Server) { s.Image, s.Network = "before", "open" }))
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "lab"}}, Cascade: true}))
	m.wantStored(0, 0, 0)
}

func TestABlueprintsPartsAreFilledFromEachOther(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network())
	m.Offer("appliance", `
title: Appliance
description: A disk with a system on it.
resources:
  - {kind: image, name: system, spec: {url: "https://images.example.org/disk.raw"}}
  - {kind: volume, name: disk, spec: {size_gb: 1, image: system}}
`)
	m.Succeed(m.Apply(instance("box", "appliance", nil)))
	wantEqual(t, "true", m.Resource("box-disk").Outputs["bootable"])
	m.Succeed(m.Delete("box"))
	m.wantStored(0, 0, 0)
}
