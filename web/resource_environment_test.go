package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func instance(name, blueprint string, parameters spec.Values) intake.Item {
	return intake.Item{Name: name, Spec: &spec.Environment{Blueprint: blueprint, Parameters: parameters}}
}

func TestPartsHavePagesAndGoWithTheirEnvironment(t *testing.T) {
	const at = defaultTeam + "/resources/"
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(instance("shop", "web-service", spec.Values{"image": "debian-12", "replicas": 1, "database": false})))
	b.Succeed(b.Apply(intake.Item{Name: "key", Under: "shop", Spec: &spec.Credential{For: "shop-files"}}))
	b.get(at+"shop").omits("database_host").lists("outputs", "data-output", "url", "bucket_url").
		lists("drawing-narrow", "data-shape", "shop-net", "shop-http", "shop-files", "shop-app", b.Resource("shop-app").Outputs["servers"], "shop-front", "key").
		lists("drawing-wide", "data-to", "shop-net", "shop-http", "shop-files", "shop-app").says("resource-key", "a binding")
	b.get(at+"shop-app").says("parent", "part of shop").says("servers", "1 of 1 ready").omits("/edit", "/delete", `id="resize"`)
	b.get(at+"key").omits("/edit").find("href", subPath+at+"key/delete")
	b.get(at+"key/delete").lists("delete", "data-resource", "key").submit().succeeds()

	// A part can be chosen, but is never the suggestion.
	b.get(newServer).holds("network", "new:private").submit("name", "vm", "network", "shop-net").succeeds()
	b.get(defaultTeam+"/new/endpoint").says("field-targets", "shop-app")
	b.get(at+"shop").find("data-key", "vm")
	b.get(at+"shop/delete").says("delete", "This also deletes vm", "shop-files", "All data on the disks of its servers").submit().succeeds()
	b.get(at + "shop-net").is(http.StatusNotFound)
}

func TestAnEnvironmentSaysWhichPartAils(t *testing.T) {
	const desk = defaultTeam + "/resources/desk"
	b := openTab(t, jobstest.New(t))
	b.Cloud.SetQuota(simcloud.Compute, "instances", 0)
	request := b.Apply(instance("desk", "workstation", spec.Values{"image": "debian-12"}))
	b.RunFor(time.Minute)
	b.get(desk).says("wait", "Waiting for quota").says("culprits", "desk-server")
	b.Cloud.SetQuota(simcloud.Compute, "instances", 1)
	b.Succeed(request)
	b.get(defaultTeam).find("data-resource", "desk-server")

	whole, part := b.Resource("desk"), b.Resource("desk-ssh")
	b.MustWrite(t, func(tx *models.Tx) error {
		objects, err := tx.Objects(part.ID)
		if err != nil {
			return err
		}
		objects[len(objects)-1].Damage = models.DamageLost
		for _, r := range []*models.Resource{whole, part} {
			tx.SetResourceState(r, models.ResourceDegraded, nil)
			if err := tx.SaveResource(r); err != nil {
				return err
			}
		}
		return tx.SaveObject(objects[len(objects)-1])
	})
	b.get(defaultTeam).says("attention", "desk-ssh", "no longer in the cloud")
	b.get(desk).says("drift", "desk-ssh", "Repair").says("drawing-wide", "Degraded")
	b.get(desk+"/repair").says("drift", "desk-ssh").submit().succeeds().says("outcome", "desk is ready")
}
