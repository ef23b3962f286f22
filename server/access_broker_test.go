package server

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

const (
	instanceRoute = "/broker/v2/service_instances/:instance"
	bindingRoute  = instanceRoute + "/service_bindings/:binding"
)

type brokerRule struct {
	route string
	least level
}

// brokerRules is accessRules for the broker, in the order of an instance's life.
var brokerRules = []brokerRule{
	{"GET /broker/v2/catalog", viewer},
	{"PUT " + instanceRoute, member},
	{"GET " + instanceRoute + "/last_operation", viewer},
	{"GET " + instanceRoute, viewer},
	{"PATCH " + instanceRoute, member},
	{"PUT " + bindingRoute, member},
	{"GET " + bindingRoute + "/last_operation", viewer},
	{"GET " + bindingRoute, member},
	{"DELETE " + bindingRoute, member},
	{"DELETE " + instanceRoute, member},
}

func basic(team, token string) http.Header {
	return http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte(team+":"+token))}}
}

func TestTheBrokerKeepsOutWhomItShould(t *testing.T) {
	portal := startPortal(t)
	for _, info := range portal.Router.Routes() {
		route := info.Method + " " + info.Path
		if strings.HasPrefix(info.Path, "/broker/") && !slices.ContainsFunc(brokerRules, func(r brokerRule) bool { return r.route == route }) {
			t.Errorf("%s is not in brokerRules: say there who may use it", route)
		}
	}
	c := &cast{portal: portal, tokens: map[level]string{}, hidden: map[string]level{"10.42.0.0": member, "application_credential_secret": member}}
	_, c.tokens[outsider] = portal.Token(t, portal.Team(t, "elsewhere"), models.Owner)
	_, c.tokens[viewer] = portal.Token(t, portal.Default, models.Viewer)
	_, c.tokens[member] = portal.Token(t, portal.Default, models.Member)
	strangers := map[string]http.Header{
		"a stranger":             {},
		"an outsider":            basic("default", c.tokens[outsider]),
		"the wrong team's name":  basic("elsewhere", c.tokens[member]),
		"the admin's token":      basic("default", adminToken),
		"a bearer token":         {"Authorization": {"Bearer " + c.tokens[member]}},
		"an admin with a cookie": {"Cookie": {"slipway=" + portal.SignIn(t, "admin")}},
	}
	const service, plan = "b1c93e33-6583-5b7f-9c41-22c3d7c92b6c", "3cb6ea74-6ae8-5078-bdf4-b0ee70dcf9f6" // project/standard
	send := func(route string, header http.Header) reply {
		body := fmt.Sprintf(`{"service_id": %q, "plan_id": %q, "organization_guid": "o", "space_guid": "s"`, service, plan)
		if !strings.Contains(route, ":binding") {
			body += `, "parameters": {"cidr": "10.42.0.0/24"}`
		}
		header.Set("X-Broker-API-Version", "2.17")
		return portal.exchange(t, portal.request(t, route+"?accepts_incomplete=true&service_id="+service+"&plan_id="+plan, body+"}", header))
	}

	for _, rule := range brokerRules {
		before := c.writes(t)
		refused := func(who string, header http.Header, want int) {
			if got := send(rule.route, header); got.status != want || !isBrokerError(got) || c.writes(t) != before {
				t.Errorf("%s: %s got %d, want %d and no change: %.300s", rule.route, who, got.status, want, got.body)
			}
		}
		for who, header := range strangers {
			refused(who, header, http.StatusUnauthorized)
		}
		if rule.least > viewer {
			refused("a viewer", basic("default", c.tokens[viewer]), http.StatusForbidden)
		}
		if forged := basic("default", c.tokens[member]); !strings.HasPrefix(rule.route, "GET ") {
			forged.Set("Sec-Fetch-Site", "cross-site")
			refused("another site, in a browser that has the token", forged, http.StatusForbidden)
		}
		got := send(rule.route, basic("default", c.tokens[rule.least]))
		if got.status >= 300 {
			t.Fatalf("%s: %s got %d, and should get through: %s", rule.route, rule.least, got.status, got.body)
		}
		c.checkLeaks(t, rule.least, "", got.text())
		portal.Settle()
	}

	for route, want := range map[string]int{"GET /broker": 404, "GET /broker/v2/catalog/": 404, "POST " + instanceRoute: 404, "GET " + instanceRoute + "%00": 400} {
		if got := send(route, basic("default", c.tokens[member])); got.status != want || !isBrokerError(got) {
			t.Errorf("%s got %d, want %d: %.300s", route, got.status, want, got.body)
		}
	}
	if got := send("GET /api/v1/teams", basic("default", c.tokens[member])); got.status != http.StatusUnauthorized {
		t.Errorf("the API takes Basic authentication: %d", got.status)
	}
}

func isBrokerError(r reply) bool {
	var body struct{ Description string }
	return r.header.Get("Content-Type") == "application/json" && json.Unmarshal([]byte(r.body), &body) == nil && body.Description != ""
}
