package intake_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func cancelled(t *testing.T, p *jobstest.Portal, order intake.Order) *models.Request {
	t.Helper()
	request, err := p.Intake.Cancel(t.Context(), models.System, p.Submit(order).ID, models.Idempotency{})
	if err != nil {
		t.Fatal(err)
	}
	p.Drain()
	return request
}

func replacing(items ...intake.Item) intake.Order {
	return intake.Order{AllowReplace: true, Items: items}
}

func TestLeaveToReplaceEndsWithItsRequest(t *testing.T) {
	p := furnished(t)
	id := p.Resource("data").Outputs["volume_id"]
	request := cancelled(t, p, replacing(item("data", &spec.Volume{SizeGB: 1})))
	if verb := request.Changes[1].Verb; verb != models.VerbUpdate {
		t.Errorf("the server, which only has its volume attached again, is to %s", verb)
	}
	edit := item("data", &spec.Volume{SizeGB: 1})
	edit.Description = "harmless"
	wantRefusal(t, p, apply(edit), models.CodeDestructiveChange, "the volume data")

	p.Succeed(p.Apply(item("data", &spec.Volume{SizeGB: 2})))
	if got := p.Resource("data").Outputs["volume_id"]; got != id || p.Cloud.Census()["attachment"] != 1 {
		t.Errorf("the old spec did not keep the volume: %s, then %s, in %v", id, got, p.Cloud.Census())
	}

	request = cancelled(t, p, replacing(item("data", &spec.Volume{SizeGB: 1})))
	retry, err := p.Intake.Retry(t.Context(), models.System, request.ID, models.Idempotency{})
	if err != nil {
		t.Fatal(err)
	}
	if p.Succeed(retry); p.Resource("data").Outputs["volume_id"] == id {
		t.Error("the retry did not replace the volume")
	}
}

func TestNothingIsDeletedThatCannotBeMadeAgain(t *testing.T) {
	p := furnished(t)
	p.Cloud.Inject(simcloud.Fault{Service: simcloud.Image, Path: "/images$", Status: http.StatusOK, Body: `{"images": []}`})
	p.RunFor(6 * time.Minute)
	wantRefusal(t, p, replacing(server("vm", func(s *spec.Server) { vm(s); s.UserData = "#!/bin/sh" })), models.CodeInvalid, `no image "debian-12"`)
	wantRefusal(t, p, replacing(item("net", &spec.Network{CIDR: "10.1.0.0/24"})), models.CodeInvalid, "vm.spec.image")
	p.Succeed(p.Apply(server("vm", func(s *spec.Server) { vm(s); s.PublicIP = false })))
}

func TestAServerWhoseDeleteWasCancelledStillUsesWhatItDid(t *testing.T) {
	p := furnished(t)
	cancelled(t, p, remove("vm"))
	wantRefusal(t, p, remove("net"), models.CodeInUse, "in use by vm")
	wantRefusal(t, p, apply(server("b", func(s *spec.Server) { s.Volumes = []string{"data"} })), models.CodeInvalid, "already belongs to vm")
	p.Delete("vm")
	p.Succeed(p.Delete("net"))
}

func TestAnotherSpellingDestroysNothing(t *testing.T) {
	p := furnished(t)
	clouds, err := p.Read(t.Context()).Clouds()
	if err != nil {
		t.Fatal(err)
	}
	image, _ := clouds[0].Inventory("").Image("debian-12")
	flavor, _ := clouds[0].Inventory("").Flavor("m1.small")
	before := fmt.Sprint(p.Resource("vm").Outputs, p.Resource("campus").Outputs)
	p.Succeed(p.Apply(
		server("vm", func(s *spec.Server) { vm(s); s.Image, s.Flavor = image.ID, flavor.ID }),
		item("net", &spec.Network{CIDR: "10.0.0.0/24", ExternalNetwork: "public"}),
		item("campus", &spec.Network{Existing: p.Resource("campus").Outputs["network_id"]})))
	if after := fmt.Sprint(p.Resource("vm").Outputs, p.Resource("campus").Outputs); after != before {
		t.Errorf("outputs went from %s to %s", before, after)
	}
}

func TestAFileThatSaysSomethingElseIsRefused(t *testing.T) {
	p := furnished(t)
	for text, words := range map[string]string{
		"{action: delete, resources: [{name: far, kind: server}]}":                  "far is a volume, not a server",
		"{action: delete, resources: [{name: far, cloud: elsewhere}]}":              "far is on simcloud",
		"{name: db, kind: security_group, spec: {rules: [{ports: 5432, from: }]}}":  "rules[0].from: is empty",
		`{name: db, kind: security_group, spec: {rules: [{ports: "", from: web}]}}`: "rules[0].ports: is empty",
	} {
		file, err := orderfile.ReadAll([]orderfile.Source{{Data: []byte(text)}}, orderfile.Imposed{})
		if err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, p, file.Order, models.CodeInvalid, words)
	}
}

func TestQuotaIsReadAgainAfterADelete(t *testing.T) {
	p := furnished(t)
	p.RunFor(10 * time.Second)
	p.Succeed(p.Delete("vm", "data", "far"))
	p.RunFor(10 * time.Second)
	clouds, err := p.Read(t.Context()).Clouds()
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]int{}
	for _, quota := range clouds[0].Inventory("").Quotas {
		used[quota.Name] = quota.Used
	}
	if got := fmt.Sprint(used["servers"], used["volumes"], used["public_ips"], used["networks"]); got != "0 0 0 1" {
		t.Errorf("used = %v", used)
	}
}

func TestAQuietTeamsJobGoesBeforeAFlood(t *testing.T) {
	p := jobstest.New(t)
	p.SetKnownQuota("volume", "volumes", -1)
	for i := range 200 {
		p.Apply(item(fmt.Sprint("data-", i), &spec.Volume{SizeGB: 1}))
	}
	p.Team(t, "quiet")
	request, err := p.Intake.Submit(t.Context(), models.System, "quiet", apply(item("data", &spec.Volume{SizeGB: 1})))
	if err != nil {
		t.Fatal(err)
	}
	var ahead int
	if err := p.Pool().QueryRowContext(t.Context(), `SELECT count(*) FROM river_job other, river_job mine
		WHERE mine.id = ? AND other.queue = mine.queue AND (other.priority, other.id) < (mine.priority, mine.id)`, *request.JobID).Scan(&ahead); err != nil {
		t.Fatal(err)
	}
	if ahead > 16 {
		t.Errorf("%d jobs come first", ahead)
	}
}
