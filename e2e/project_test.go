package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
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
