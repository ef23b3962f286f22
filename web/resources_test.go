package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestResourcesAreFilteredAndPagedByTheAddress(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{}, intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}, Labels: map[string]string{"env": "prod"}})
	var groups []intake.Item
	for i := range 51 {
		groups = append(groups, intake.Item{Name: fmt.Sprintf("group-%02d", i), Spec: &spec.SecurityGroup{}})
	}
	b.Cloud.SetQuota("network", "security_group_rule", -1)
	b.SetKnownQuota("network", "security_group", -1)
	b.Apply(groups...)

	const list = defaultTeam + "/resources"
	b.get(list+"?state=ready").lists("resources", "data-resource", "data", "net", "web")
	b.get(list+"?kind=server").lists("resources", "data-resource", "web")
	b.get(list+"?label=env%3Dprod").lists("resources", "data-resource", "data")
	b.get(list+"?q="+b.Resource("web").Outputs["private_ip"]).lists("resources", "data-resource", "web")
	b.get(list+"?q=zebra").says("resources", "Nothing matches")
	b.get(list + "?cursor=!").is(http.StatusUnprocessableEntity)

	links := b.get(list+"?kind=security_group").each("resources", "href")
	b.get(b.routeOf(links[len(links)-1])).lists("resources", "data-resource", "group-50").says("resources", "First page")

	links = b.get(defaultTeam+"/activity").omits("Made the team").each("activity", "href")
	b.get(b.routeOf(links[len(links)-1])).says("activity", "Made the team default")
}
