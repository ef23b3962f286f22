package e2e

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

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

// asOperator is onBothClouds in a project whose user is an admin of the cloud.
func asOperator(t *testing.T, test func(*testing.T, *cloud)) {
	t.Helper()
	onBothClouds(t, test, "admin")
}

// withQuotas runs a test on both clouds, with a way to set the project's quota of a service as its operator would.
func withQuotas(t *testing.T, test func(t *testing.T, c *cloud, set func(service, name string, limit int))) {
	t.Helper()
	t.Parallel()
	t.Run("simulator", func(t *testing.T) {
		c, sim := simulator(t, simcloud.Options{Instant: true})
		test(t, c, sim.SetQuota)
	})
	t.Run("lab", func(t *testing.T) {
		c := lab(t)
		test(t, c, func(service, name string, limit int) {
			service, path := map[string]string{simcloud.Compute: "compute", simcloud.Volume: "volumev3"}[service], "/os-quota-sets/"+c.project
			c.admin.call(http.MethodPut, service, path, object{"quota_set": object{name: limit}}, nil)
			t.Cleanup(func() { c.admin.call(http.MethodDelete, service, path, nil, nil) })
		})
	})
}
