package simcloud_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	lbaas            = "/load-balancer/v2.0/lbaas"
	databasePassword = "not-in-the-journal"
)

func (c *client) routedSubnet() (network, subnet string) {
	c.t.Helper()
	network = c.createNetwork(http.StatusCreated).text("network", "id")
	subnet = c.want(http.StatusCreated, "POST", "/network/v2.0/subnets",
		`{"subnet": {"network_id": %q, "cidr": "10.1.0.0/24", "ip_version": 4}}`, network).text("subnet", "id")
	router := c.want(http.StatusCreated, "POST", "/network/v2.0/routers", `{"router": {}}`).text("router", "id")
	c.want(http.StatusOK, "PUT", "/network/v2.0/routers/"+router+"/add_router_interface", `{"subnet_id": %q}`, subnet)
	return network, subnet
}

func (c *client) flavor(name string) string {
	c.t.Helper()
	flavors := c.get("/compute/v2.1/flavors/detail")
	for i := range strings.Count(flavors.body, `"vcpus"`) {
		if flavors.text("flavors", i, "name") == name {
			return flavors.text("flavors", i, "id")
		}
	}
	return ""
}

func (c *client) createDatabase(status int, subnet, zone string) (path string) {
	c.t.Helper()
	path = "/database/v1.0/" + c.project + "/instances"
	flavor := c.flavor("m1.small")
	r := c.want(status, "POST", path, `{"instance": {"name": "db", "flavorRef": %q, "volume": {"size": 1},
		"datastore": {"type": "mysql"}, "nics": [{"subnet_id": %q}], "availability_zone": %q, "databases": [{"name": "app"}],
		"users": [{"name": "app", "password": %q, "databases": [{"name": "app"}]}]}}`, flavor, subnet, zone, databasePassword)
	if status != http.StatusOK {
		return ""
	}
	return path + "/" + r.text("instance", "id")
}

func (r reply) says(tb testing.TB, words string) {
	tb.Helper()
	if !strings.Contains(r.body, words) {
		tb.Errorf("%s\nlacks %s", r.body, words)
	}
}

func TestLateCreatesOfEveryServiceSurviveARestart(t *testing.T) {
	dir := t.TempDir()
	c := start(t, simcloud.Options{Dir: dir})
	_, subnet := c.routedSubnet()
	project, zone := c.project, c.get("/dns/v2/zones").text("zones", 0, "id")
	c.Inject(simcloud.Fault{Path: "/(bucket|loadbalancers|recordsets|services|instances)$", Effect: simcloud.LandLate, Delay: time.Minute})
	const late = http.StatusGatewayTimeout
	c.want(late, "PUT", "/object-store/v1/TWO_"+project+"/bucket", "")
	c.want(late, "POST", lbaas+"/loadbalancers", `{"loadbalancer": {"vip_subnet_id": %q}}`, subnet)
	c.want(late, "POST", "/dns/v2/zones/"+zone+"/recordsets", `{"name": "a.sim.test.", "type": "A", "records": ["10.0.0.1"]}`)
	c.want(late, "POST", "/identity/v3/services", `{"service": {"type": "wiki"}}`)
	c.createDatabase(late, subnet, "")
	census := map[string]int{"network": 1, "subnet": 1, "router": 1, "router_interface": 1}
	c.wantCensus(census)

	restart := func() {
		if err := c.Close(); err != nil {
			t.Fatal(err)
		}
		saved := journal(t, dir)
		for pad := range 3 { // a late call's body is saved in base64, at any offset
			encoded := base64.StdEncoding.EncodeToString([]byte(databasePassword[pad : pad+12]))
			if strings.Contains(saved, databasePassword) || strings.Contains(saved, encoded) {
				t.Fatal("the journal holds the password")
			}
		}
		c = start(t, simcloud.Options{Dir: dir})
		c.step(2 * time.Minute)
	}
	for _, name := range []string{"container", "loadbalancer", "recordset", "catalog_service", "database_instance"} {
		census[name] = 1
	}
	for range 2 { // once to land them, once to load them
		restart()
		c.wantCensus(census)
		id := c.get("/database/v1.0/"+project+"/instances").text("instances", 0, "id")
		if !c.DatabaseAdmits(id, "app", databasePassword, "app") || c.DatabaseAdmits(id, "app", "", "app") || c.DatabaseAdmits(id, "none", "", "app") {
			t.Error("the database does not admit exactly its user")
		}
	}
}

func TestWithoutThePlatformServices(t *testing.T) {
	for _, name := range []string{simcloud.ObjectStore, simcloud.LoadBalancer, simcloud.DNS, simcloud.Database} {
		c := start(t, simcloud.Options{Without: []string{name}})
		c.want(http.StatusNotFound, "GET", "/"+name+"/", "")
		if strings.Contains(c.login(simcloud.Project).body, "/"+name) {
			t.Errorf("%s is in the catalog", name)
		}
	}
}

func TestADatabaseHoldsItsNetworkAndCountsAgainstTheQuota(t *testing.T) {
	c := start(t, simcloud.Options{Instant: true})
	network, subnet := c.routedSubnet()
	c.SetQuota(simcloud.Database, "instances", 1)
	path := c.createDatabase(http.StatusOK, subnet, "zone-a")
	c.createDatabase(http.StatusRequestEntityTooLarge, subnet, "zone-a")
	port := c.get("/network/v2.0/ports?device_owner=compute:zone-a").text("ports", 0, "id")
	c.want(http.StatusConflict, "DELETE", networks+"/"+network, "").says(t, port)
	c.want(http.StatusAccepted, "DELETE", path, "")
	c.want(http.StatusNotFound, "GET", "/network/v2.0/ports/"+port, "")
	c.createDatabase(http.StatusOK, subnet, "zone-a")
}

func TestAFullZone(t *testing.T) {
	c := start(t, simcloud.Options{Instant: true})
	_, subnet := c.routedSubnet()
	server := func() reply {
		return c.get(servers + "/" + c.createServer(http.StatusAccepted, c.createPort()).text("server", "id"))
	}
	c.SetZoneFull("zone-a", true)
	c.get(c.createDatabase(http.StatusOK, subnet, "zone-a")).says(t, "No valid host")
	for range 2 {
		server().says(t, "zone-b")
	}
	c.SetZoneFull("zone-b", true)
	server().says(t, "No valid host")
	c.SetZoneFull("zone-a", false)
	server().says(t, "zone-a")
}
