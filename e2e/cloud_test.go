package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

type object = map[string]any

// cloud is a project that one test has to itself, seen through raw calls and not through Slipway.
type cloud struct {
	tb               testing.TB
	configFile, name string
	token, project   string
	user, password   string
	endpoints        map[string]string
	// admin is the cloud's operator, on the lab only.
	admin *cloud
}

func signIn(tb testing.TB, configFile, name string) *cloud {
	tb.Helper()
	text, err := os.ReadFile(configFile)
	must(tb, err)
	var file struct {
		Clouds map[string]struct{ Auth map[string]string }
	}
	must(tb, yaml.Unmarshal(text, &file))
	auth, domain := file.Clouds[name].Auth, object{"name": "Default"}
	c := &cloud{tb: tb, configFile: configFile, name: name, user: auth["username"], password: auth["password"],
		endpoints: map[string]string{"identity": auth["auth_url"]}}
	var reply struct {
		Token struct {
			Project struct{ ID string }
			Catalog []struct {
				Type      string
				Endpoints []struct{ URL string }
			}
		}
	}
	c.token = c.call(http.MethodPost, "identity", "/auth/tokens", object{"auth": object{
		"identity": object{"methods": []string{"password"}, "password": object{
			"user": object{"name": auth["username"], "password": auth["password"], "domain": domain},
		}},
		"scope": object{"project": object{"name": auth["project_name"], "domain": domain}},
	}}, &reply).Get("X-Subject-Token")
	c.project = reply.Token.Project.ID
	for _, service := range reply.Token.Catalog {
		// Another test may be registering a service, which has no endpoint yet.
		if service.Type != "identity" && len(service.Endpoints) > 0 {
			c.endpoints[service.Type] = strings.TrimSuffix(service.Endpoints[0].URL, "/")
		}
	}
	c.endpoints["network"] += "/v2.0"
	return c
}

func (c *cloud) call(method, service, path string, body object, reply any) http.Header {
	c.tb.Helper()
	var encoded []byte
	if body != nil {
		var err error
		encoded, err = json.Marshal(body)
		must(c.tb, err)
	}
	header := http.Header{"X-Auth-Token": {c.token}, "Content-Type": {"application/json"}, "Openstack-Api-Version": {"compute 2.60"}}
	if service != "compute" {
		header.Del("Openstack-Api-Version")
	}
	return call(c.tb, method, c.endpoints[service]+path, header, encoded, reply)
}

// list keeps only the items that mention each of `having`.
func (c *cloud) list(service, path, key string, having ...string) (items []object) {
	c.tb.Helper()
	var reply map[string]json.RawMessage
	c.call(http.MethodGet, service, path, nil, &reply)
	must(c.tb, json.Unmarshal(reply[key], &items))
	for _, text := range having {
		items = slices.DeleteFunc(items, func(item object) bool { return !strings.Contains(fmt.Sprint(item), text) })
	}
	return items
}

func (c *cloud) get(service, path, key string) object {
	c.tb.Helper()
	var reply map[string]object
	c.call(http.MethodGet, service, path, nil, &reply)
	return reply[key]
}

type census = map[string]int

// census counts all that the project holds, apart from what OpenStack gives every project.
func (c *cloud) census() census {
	c.tb.Helper()
	got := census{}
	for _, noun := range []string{"networks", "subnets", "routers", "ports", "floatingips", "security_groups", "security_group_rules"} {
		for _, item := range c.list("network", "/"+strings.ReplaceAll(noun, "_", "-")+"?project_id="+c.project, noun) {
			builtIn := item["name"] == "default" || noun == "security_group_rules" && item["protocol"] == nil
			if !builtIn {
				got[noun]++
			}
		}
	}
	for _, server := range c.list("compute", "/servers/detail", "servers") {
		got["servers "+server["status"].(string)]++
	}
	for _, volume := range c.list("volumev3", "/volumes/detail", "volumes") {
		got["volumes "+volume["status"].(string)]++
	}
	for range c.list("compute", "/os-keypairs", "keypairs") {
		got["keypairs"]++
	}
	return got
}

func (c *cloud) wantCensus(want census) {
	c.tb.Helper()
	if diff := cmp.Diff(want, c.census()); diff != "" {
		c.tb.Fatalf("the project holds (-want +got):\n%s", diff)
	}
}

// The fourth port is the router's.
var wholeEnvironment = census{
	"networks": 1, "subnets": 1, "routers": 1, "ports": 4, "floatingips": 3, "security_groups": 1, "security_group_rules": 2,
	"servers ACTIVE": 3, "volumes in-use": 3,
}

// simulator serves a simulated cloud from the test's own process, so that it outlives the portal's.
func simulator(tb testing.TB, options simcloud.Options) (*cloud, *simcloud.Cloud) {
	tb.Helper()
	sim, err := simcloud.New(options)
	must(tb, err)
	server := httptest.NewServer(sim)
	tb.Cleanup(func() {
		must(tb, sim.Close())
		server.Close()
	})
	path := filepath.Join(tb.TempDir(), "clouds.yaml")
	must(tb, os.WriteFile(path, simcloud.CloudsYAML(server.URL), 0o600))
	return signIn(tb, path, "simcloud"), sim
}

// lab makes a project on the lab, with a user who is a plain member of it, and has these roles too.
func lab(tb testing.TB, roles ...string) *cloud {
	tb.Helper()
	labFile := os.Getenv("SLIPWAY_TEST_LAB")
	if labFile == "" {
		lacking(tb, "the lab: start it (e2e/lab), and set SLIPWAY_TEST_LAB to the path of its clouds.yaml")
	}
	admin := signIn(tb, labFile, "lab-admin")
	name, password := "e2e-"+strings.ToLower(rand.Text()[:8]), rand.Text()
	create := func(noun string, fields object) string {
		var reply map[string]struct{ ID string }
		fields["name"], fields["domain_id"] = name, "default"
		admin.call(http.MethodPost, "identity", "/"+noun+"s", object{noun: fields}, &reply)
		tb.Cleanup(func() { admin.call(http.MethodDelete, "identity", "/"+noun+"s/"+reply[noun].ID, nil, nil) })
		return reply[noun].ID
	}
	project, user := create("project", object{}), create("user", object{"password": password})
	for _, name := range append(roles, "member") {
		role := admin.list("identity", "/roles?name="+name, "roles")[0]["id"].(string)
		admin.call(http.MethodPut, "identity", "/projects/"+project+"/users/"+user+"/roles/"+role, nil, nil)
	}
	tb.Cleanup(func() {
		for _, group := range admin.list("network", "/security-groups?name=default&project_id="+project, "security_groups") {
			admin.call(http.MethodDelete, "network", "/security-groups/"+group["id"].(string), nil, nil)
		}
	})

	text, err := yaml.Marshal(object{"clouds": object{"lab": object{"region_name": "RegionOne", "auth": object{
		"auth_url": admin.endpoints["identity"], "username": name, "password": password, "project_name": name,
		"user_domain_name": "Default", "project_domain_name": "Default",
	}}}})
	must(tb, err)
	path := filepath.Join(tb.TempDir(), "clouds.yaml")
	must(tb, os.WriteFile(path, text, 0o600))
	member := signIn(tb, path, "lab")
	member.admin = admin
	return member
}

// onBothClouds runs one test on the simulator and on the lab, where its user has these roles too.
func onBothClouds(t *testing.T, test func(*testing.T, *cloud), roles ...string) {
	t.Helper()
	t.Parallel()
	t.Run("simulator", func(t *testing.T) {
		c, _ := simulator(t, simcloud.Options{Instant: true})
		test(t, c)
	})
	t.Run("lab", func(t *testing.T) { test(t, lab(t, roles...)) })
}

func liftQuotas(sim *simcloud.Cloud) {
	for service, quotas := range map[string][]string{
		simcloud.Compute: {"instances", "cores", "ram"},
		simcloud.Network: {"port", "network", "subnet", "router", "security_group", "security_group_rule"},
		simcloud.Volume:  {"volumes", "gigabytes"},
	} {
		for _, quota := range quotas {
			sim.SetQuota(service, quota, -1)
		}
	}
}
