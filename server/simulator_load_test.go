package server

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web"
)

func TestTheSimulatorsPageSetsConnections(t *testing.T) {
	p, router := jobstest.New(t), gin.New()
	web.Mount(router, web.Deps{Store: p.Store.Store, Intake: p.Intake, Simulator: newFaultBoard(p.Cloud)})
	p.Succeed(p.Apply(
		intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24", Routed: new(false)}},
		intake.Item{Name: "fleet", Spec: &spec.Pool{Replicas: new(0), Server: spec.Server{Flavor: "m1.tiny", Image: "debian-12", Network: "net"}}},
		intake.Item{Name: "www", Spec: &spec.Endpoint{Targets: []string{"fleet"}, Port: 80}}))
	id := p.Cloud.Balancers()[0].ID
	for _, c := range []struct {
		form         string
		status, want int
	}{
		{id + "&connections=250", http.StatusSeeOther, 250},
		{id + "&connections=-1", http.StatusUnprocessableEntity, 250},
		{"gone&connections=1", http.StatusNotFound, 250},
		{id + "&connections=0", http.StatusSeeOther, 0},
		{id + "&connections=&missing=on", http.StatusSeeOther, simcloud.NoStatistics},
	} {
		request := httptest.NewRequestWithContext(models.WithActor(t.Context(), models.System), http.MethodPost, "/admin/simulator", strings.NewReader("balancer="+c.form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		answer := httptest.NewRecorder()
		if router.ServeHTTP(answer, request); answer.Code != c.status || p.Cloud.Balancers()[0].Connections != c.want {
			t.Errorf("%s: %d and %+v, want %d and %d", c.form, answer.Code, p.Cloud.Balancers(), c.status, c.want)
		}
	}
}
