package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

// Each call is wrong in its query and its body too, which nobody who may not make it gets to hear.
func TestEveryRouteAuthorizesFirst(t *testing.T) {
	p := newPortal(t)
	paths := strings.NewReplacer("/api/v1", "", ":team", "default", ":request", p.call("PUT", resources+"/data", volume).text("id"))
	for _, route := range p.router.Routes() {
		if strings.HasSuffix(route.Path, "/openapi.json") || strings.Contains(route.Path, "/status/") {
			continue
		}
		path := paths.Replace(route.Path)
		try := func(as portal) reply { return as.call(route.Method, path+"?wrong=1", "{wrong") }
		try(p.anonymous()).refused(401, "unauthorized").hasHeader("WWW-Authenticate", `Bearer realm="Slipway"`)
		changesKeys := strings.HasPrefix(path, "/ssh-keys") && route.Method != http.MethodGet
		changesLinks := strings.Contains(path, "/links") && route.Method != http.MethodGet
		decides := strings.HasSuffix(path, "/approve") || strings.HasSuffix(path, "/reject")
		if changesKeys || changesLinks || decides || strings.HasPrefix(path, "/admin/") || strings.HasSuffix(path, "/importable") || route.Method == http.MethodPatch && !strings.Contains(path, "/webhooks") {
			try(p.as(models.Owner)).refused(403, "forbidden")
			try(p).refused(422, "invalid", "wrong")
			continue
		}
		if strings.Contains(route.Path, ":") {
			try(p.outsider()).refused(404, "not_found")
		}
		allowed := 0
		switch manages := strings.Contains(path, "/members/") || strings.Contains(path, "/tokens") || strings.Contains(path, "/invitations") ||
			strings.HasSuffix(path, "/links") || strings.Contains(path, "/webhooks"); {
		case path == "/teams" && route.Method == http.MethodPost:
			allowed = len(models.Roles)
		case manages:
			allowed = slices.Index(models.Roles, models.Owner)
		case route.Method != http.MethodGet || strings.HasSuffix(path, "/credentials") || strings.HasSuffix(path, "/diagnosis"):
			allowed = slices.Index(models.Roles, models.Member)
		}
		for _, role := range models.Roles[:allowed] {
			try(p.as(role)).refused(403, "forbidden")
		}
		for _, role := range models.Roles[allowed:] {
			try(p.as(role)).refused(422, "invalid", "wrong")
		}
	}
}

func TestUnknownAddressesAndMethods(t *testing.T) {
	p := newPortal(t)
	p.call("GET", "/servers", "").refused(404, "not_found")
	p.call("POST", resources+"/data/nothing", "").refused(404, "not_found")
	p.call("POST", resources, volume).refused(405, "method_not_allowed").hasHeader("Allow", "GET")
}

func TestOurOwnErrorsAreLoggedAndNotShown(t *testing.T) {
	p := newPortal(t)
	if _, err := p.Pool().ExecContext(t.Context(), "ALTER TABLE tokens RENAME TO mislaid"); err != nil {
		t.Fatal(err)
	}
	p.call("GET", "/teams/default/tokens", "").refused(500, "internal").lacks("table")
	if !strings.Contains(p.log.String(), "no such table") {
		t.Errorf("the log does not say why: %s", p.log)
	}
}
