package web_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestDeleteTakesExactlyWhatItListed(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{Volumes: []string{"data"}}, intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}})
	page := b.get(defaultTeam+"/resources/net/delete").lists("delete", "data-resource", "net", "web").
		says("delete", "All data on its system disk is destroyed", "What stays: data.")

	b.standUp("late", spec.Server{})
	page.submit().is(http.StatusConflict).lists("delete", "data-resource", "net", "late", "web").submit().succeeds()

	b.get(defaultTeam+"/resources").lists("resources", "data-resource", "data")
	b.get(defaultTeam+"/resources/web").is(http.StatusNotFound).says("deleted", "has been deleted")
	b.get(defaultTeam + "/resources/never").is(http.StatusNotFound).omits("has been deleted")
}

func TestDeleteSparesANamesake(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}))
	page := b.get(defaultTeam + "/resources/data/delete")
	b.Succeed(b.Delete("data"))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 7}}))

	page.submit().is(http.StatusPreconditionFailed).says("delete", "nothing was deleted", "volume of 7 GB")
	if b.Resource("data").Doomed {
		t.Error("the newer volume is being deleted")
	}
}
