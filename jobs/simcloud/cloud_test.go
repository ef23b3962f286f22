package simcloud_test

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestTransitionsFollowTheClock(t *testing.T) {
	c := start(t, simcloud.Options{})
	id := c.createServer(http.StatusAccepted, c.createPort()).text("server", "id")
	c.step(4 * time.Second)
	c.wantServer(id, "BUILD")
	c.step(time.Second)
	c.wantServer(id, "ACTIVE")

	c.want(http.StatusNoContent, "DELETE", servers+"/"+id, "")
	c.wantCensus(map[string]int{"port": 1, "server": 1})
	c.step(2 * time.Second)
	c.wantCensus(map[string]int{"port": 1})

	c.step(time.Hour)
	c.want(http.StatusUnauthorized, "GET", servers, "")
}

func TestInstantTransitions(t *testing.T) {
	c := start(t, simcloud.Options{Instant: true})
	c.wantServer(c.createServer(http.StatusAccepted, c.createPort()).text("server", "id"), "ACTIVE")
	volumes := "/volume/v3/" + c.project + "/volumes"
	r := c.want(http.StatusAccepted, "POST", volumes, `{"volume": {"size": 1}}`)
	got := r.text("volume", "status") + " " + c.get(volumes+"/"+r.text("volume", "id")).text("volume", "status")
	if got != "creating available" {
		t.Errorf("the volume was %s, want creating, then available", got)
	}
}

func TestTheSecondServerOnAPortFails(t *testing.T) {
	c := start(t, simcloud.Options{})
	port := c.createPort()
	first := c.createServer(http.StatusAccepted, port).text("server", "id")
	twin := c.createServer(http.StatusAccepted, port).text("server", "id")
	c.step(time.Minute)
	c.wantServer(first, "ACTIVE")
	c.wantServer(twin, "ERROR")
}

func TestQuotas(t *testing.T) {
	c := start(t, simcloud.Options{})
	c.SetQuota(simcloud.Network, "network", 1)
	c.SetQuota(simcloud.Compute, "ram", 511)
	c.SetQuota(simcloud.Volume, "volumes", 0)
	network := c.createNetwork(http.StatusCreated).text("network", "id")

	volume := c.want(http.StatusRequestEntityTooLarge, "POST", "/volume/v3/"+c.project+"/volumes", `{"volume": {"size": 1}}`)
	for want, got := range map[string]string{
		"OverQuota":           c.createNetwork(http.StatusConflict).text("NeutronError", "type"),
		"VolumeLimitExceeded": volume.text("overLimit", "message"),
		"Quota exceeded for ram: Requested 512, but already used 0 of 511 ram": c.createServer(http.StatusForbidden, c.createPort()).text("forbidden", "message"),
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("the refusal is %q, want %q", got, want)
		}
	}
	c.want(http.StatusNoContent, "DELETE", networks+"/"+network, "")
	c.createNetwork(http.StatusCreated)
}

func TestProjectsAreApart(t *testing.T) {
	c := start(t, simcloud.Options{})
	c.login(simcloud.OtherProject)
	port := c.createPort()
	server := c.createServer(http.StatusAccepted, port).text("server", "id")

	c.loginAs(simcloud.Member, simcloud.Password, simcloud.Project)
	c.want(http.StatusNotFound, "DELETE", "/network/v2.0/ports/"+port, "")
	c.want(http.StatusNotFound, "DELETE", servers+"/"+server, "")
	c.wantCensus(nil)
}

func TestWithout(t *testing.T) {
	c := start(t, simcloud.Options{Without: []string{simcloud.Volume, simcloud.Routers}})
	for lacking, r := range map[string]reply{
		"cinder":     c.login(simcloud.Project),
		"router":     c.get("/network/v2.0/extensions"),
		"public":     c.get(networks),
		"floatingip": c.get("/network/v2.0/quotas/" + c.project + "/details"),
	} {
		if strings.Contains(r.body, lacking) {
			t.Errorf("%s is still in %s", lacking, r.body)
		}
	}
	for _, path := range []string{"/volume/", "/network/v2.0/routers", "/network/v2.0/floatingips"} {
		c.want(http.StatusNotFound, "GET", path, "")
	}
	c.createServer(http.StatusAccepted, c.createPort())

	if _, err := simcloud.New(simcloud.Options{Without: []string{"volumes"}}); err == nil {
		t.Error("New accepted a misspelt service")
	}
}

func TestNeutronPagesHoldAHundred(t *testing.T) {
	c := start(t, simcloud.Options{})
	for range 101 {
		c.createPort()
	}
	first := c.get("/network/v2.0/ports?limit=500")
	second := c.get(strings.TrimPrefix(first.text("ports_links", 0, "href"), c.server.URL))
	if a, b := strings.Count(first.body, "mac_address"), strings.Count(second.body, "mac_address"); a != 100 || b != 1 {
		t.Errorf("the pages hold %d and %d ports, want 100 and 1", a, b)
	}
}

func TestURLsFollowTheRequest(t *testing.T) {
	c := start(t, simcloud.Options{})
	c.server.Close()
	c.server = httptest.NewTLSServer(c.Cloud)
	if r := c.login(simcloud.Project); !strings.Contains(r.body, `"`+c.server.URL+`/compute/v2.1"`) {
		t.Errorf("the catalog doesn't lead to %s: %s", c.server.URL, r.body)
	}

	var file struct {
		Clouds map[string]struct{ Auth map[string]string }
	}
	if err := yaml.Unmarshal(simcloud.CloudsYAML(c.server.URL), &file); err != nil {
		t.Fatal(err)
	}
	if got := file.Clouds["simcloud"].Auth["auth_url"]; got != c.server.URL+"/identity/v3" {
		t.Errorf("auth_url is %q", got)
	}
}

func TestCallsKeepsTheLatest(t *testing.T) {
	const kept = 20_000
	c := start(t, simcloud.Options{})
	c.Inject(simcloud.Fault{})
	for i := range kept + 5 {
		c.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), "GET", networks+"?n="+strconv.Itoa(i), http.NoBody))
	}
	calls := c.Calls()
	want := simcloud.Call{Service: simcloud.Network, Method: "GET", Path: networks, Query: "n=5"}
	if len(calls) != kept || calls[0] != want {
		t.Errorf("%d calls from %v, want %d from %v", len(calls), calls[0], kept, want)
	}
}
