package jobs_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestARepairOfAnEnvironmentMayNameItsPartsAndBeRetried(t *testing.T) {
	t.Parallel()
	m := tenanted(t, desk(nil))
	lose := func() {
		m.byHand(http.MethodDelete, "/network/v2.0/floatingips/"+m.id("desk-server/floating_ip"), "")
		m.sweep()
	}
	lose()
	repair := m.repair("desk")
	cancel(t, m.Portal, repair)
	m.Succeed(retry(t, m.Portal, repair))
	wantResources(t, m.Portal, deskAtRest)

	lose()
	m.Succeed(m.Submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "desk-server"}, {Name: "desk"}}}))
	wantResources(t, m.Portal, deskAtRest)
}

func TestLeaveToDropAPartEndsWithItsRequest(t *testing.T) {
	t.Parallel()
	m := tenanted(t, shop(spec.Values{"replicas": 1}))
	bare := func() intake.Item { return shop(spec.Values{"replicas": 1, "database": false}) }
	drop := func() *models.Request {
		request := m.Submit(intake.Order{Items: []intake.Item{bare()}, AllowReplace: true})
		cancel(t, m.Portal, request)
		m.Settle()
		return request
	}
	database := m.id("shop-db/database")
	drop()
	const warning = "shop-db would be removed, losing all its data"
	m.refusal(models.System, intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "shop"}}}, models.CodeDestructiveChange, warning)
	m.refusal(models.System, applying(bare()), models.CodeDestructiveChange, warning)
	m.Succeed(m.Apply(shop(spec.Values{"replicas": 1})))
	wantEqual(t, database, m.id("shop-db/database"))

	m.Succeed(retry(t, m.Portal, drop()))
	wantEqual(t, 0, m.Cloud.Census()["database_instance"])
}
