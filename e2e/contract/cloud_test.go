package contract

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// unknownID is well formed and names nothing.
const unknownID = "11111111-1111-4111-8111-111111111111"

// A cloud is one test's login to the simulator or the lab.
type cloud struct {
	*testing.T
	account    account
	clouds     []byte // the clouds.yaml
	adminEntry string
	pause      func() // lets some time pass
	name       string // for whatever the test makes; unique, so it serves as a marker too

	user, project                           string
	keystone, glance, neutron, nova, cinder service
}

type account struct {
	URL      string `yaml:"auth_url"`
	User     string `yaml:"username"`
	Password string `yaml:"password"`
	Project  string `yaml:"project_name"`
}

// onBoth runs one test body against the simulator and against the lab.
func onBoth(t *testing.T, test func(*cloud)) {
	t.Helper()
	t.Parallel()
	t.Run("simulator", func(t *testing.T) { test(simulator(t)) })
	t.Run("lab", func(t *testing.T) { test(lab(t)) })
}

func simulator(t *testing.T) *cloud {
	t.Helper()
	var elapsed atomic.Int64
	start := time.Now()
	sim, err := simcloud.New(simcloud.Options{Now: func() time.Time { return start.Add(time.Duration(elapsed.Load())) }})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(sim)
	t.Cleanup(func() {
		if left := sim.Census(); len(left) > 0 {
			t.Errorf("the test leaves %v behind, and so it would on the lab", left)
		}
		server.Close()
		if err := sim.Close(); err != nil {
			t.Error(err)
		}
	})
	return signIn(t, simcloud.CloudsYAML(server.URL), simcloud.MemberCloud, simcloud.AdminCloud, func() { elapsed.Add(int64(pollInterval)) })
}

func lab(t *testing.T) *cloud {
	t.Helper()
	path := os.Getenv("SLIPWAY_TEST_LAB")
	if path == "" {
		const why = "SLIPWAY_TEST_LAB is not set: start the lab (e2e/lab) and set it to the path of its clouds.yaml"
		if os.Getenv("CI") != "" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return signIn(t, file, "lab-demo", "lab-admin", func() { time.Sleep(pollInterval) })
}

func signIn(t *testing.T, cloudsYAML []byte, entry, adminEntry string, pause func()) *cloud {
	t.Helper()
	var file struct {
		Clouds map[string]struct{ Auth account }
	}
	if err := yaml.Unmarshal(cloudsYAML, &file); err != nil {
		t.Fatal(err)
	}
	c := &cloud{T: t, account: file.Clouds[entry].Auth, pause: pause, name: "contract-" + strings.ToLower(rand.Text()[:8])}
	c.clouds, c.adminEntry, c.keystone = cloudsYAML, adminEntry, service{cloud: c, url: c.account.URL}
	return c.as(c.login(c.password(c.account.Password), c.scope(c.account.Project)))
}

// admin is the same test, signed in with the role admin.
func (c *cloud) admin() *cloud {
	c.Helper()
	admin := signIn(c.T, c.clouds, c.adminEntry, c.adminEntry, c.pause)
	admin.name = c.name
	return admin
}

// as is the same test, with the token of a login.
func (c *cloud) as(login reply) *cloud {
	c.Helper()
	login.is(http.StatusCreated)
	c = new(*c)
	c.user, c.project = login.text("token.user.id"), login.text("token.project.id")

	endpoint := func(kind, suffix string) service {
		url := login.find("token.catalog", "type", kind).find("endpoints", "interface", "public").text("url")
		return service{cloud: c, url: url + suffix}.with("X-Auth-Token", login.token())
	}
	c.keystone, c.glance, c.neutron = endpoint("identity", ""), endpoint("image", ""), endpoint("network", "/v2.0")
	c.nova, c.cinder = endpoint("compute", "").version("compute 2.60"), endpoint("volumev3", "")
	return c
}

func (c *cloud) login(identity, scope obj) reply {
	c.Helper()
	auth := obj{"identity": identity}
	if scope != nil {
		auth["scope"] = scope
	}
	return c.keystone.anonymous().post("/auth/tokens", obj{"auth": auth})
}

func (c *cloud) password(password string) obj {
	return byPassword(obj{"name": c.account.User, "domain": obj{"name": "Default"}, "password": password})
}

func byPassword(user obj) obj { return obj{"methods": arr{"password"}, "password": obj{"user": user}} }

func (c *cloud) scope(project string) obj {
	return obj{"project": obj{"name": project, "domain": obj{"id": "default"}}}
}
