package jobs_test

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func snapshot(name, source string) intake.Item { return item(name, &spec.Snapshot{Source: source}) }

func image(name string, edit func(*spec.Image)) intake.Item {
	s := &spec.Image{URL: "https://images.example.org/rocky-9.qcow2"}
	if edit != nil {
		edit(s)
	}
	return item(name, s)
}

func onVolume(s *spec.Server) { s.BootDiskGB = 2 }

func launched(name, from string) intake.Item {
	return server(name, func(s *spec.Server) { s.Image = from })
}

func restored(name, from string, gb int) intake.Item {
	return item(name, &spec.Volume{SizeGB: gb, Snapshot: from})
}

func bootingFrom(name, disk string) intake.Item {
	return server(name, func(s *spec.Server) { s.Image, s.BootVolume = "", disk })
}

// wantRefusal submits an order to a team, which must be refused in these words.
func (m meddled) wantRefusal(team string, order intake.Order, code models.Code, words string) {
	m.t.Helper()
	_, err := m.Intake.Submit(m.t.Context(), models.System, team, order)
	if refusal := models.Public(err); refusal == nil || refusal.Code != code || !strings.Contains(fmt.Sprint(refusal.Message, refusal.Faults), words) {
		m.t.Errorf("got %+v, want %s: %s", err, code, words)
	}
}

func (m meddled) wantInvalid(words string, items ...intake.Item) {
	m.t.Helper()
	m.wantRefusal(models.DefaultTeam, intake.Order{Items: items, AllowReplace: true}, models.CodeInvalid, words)
}

// bootedImage is the ID of the image that Nova says a server has.
func (m meddled) bootedImage(name string) any {
	image, _ := m.Outside(http.MethodGet, "/compute/v2.1/servers/"+m.Resource(name).Outputs["server_id"], "")["image"].(map[string]any)
	return image["id"]
}

// wantNoChange applies items that must leave the cloud alone.
func (m meddled) wantNoChange(items ...intake.Item) {
	m.t.Helper()
	from := len(m.Cloud.Calls())
	m.Succeed(m.Apply(items...))
	wantEqual(m.t, []string(nil), changes(m.Portal, from))
}

func (m meddled) wantStored(images, snapshots, volumes int) {
	m.t.Helper()
	census := m.Cloud.Census()
	wantEqual(m.t, []int{images, snapshots, volumes}, []int{census["image"], census["snapshot"], census["volume"]})
}
