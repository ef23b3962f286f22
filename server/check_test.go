package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/spec"
)

// cloudToCheck returns a simulated cloud and a server for it that is not started yet.
func cloudToCheck(t *testing.T, without ...string) (*simcloud.Cloud, *httptest.Server) {
	t.Helper()
	sim, err := simcloud.New(simcloud.Options{Without: without})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(sim)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(func() { _ = sim.Close(); server.Close() })
	return sim, server
}

// expectCheck checks the cloud at url, signing in by variables, of which later ones win.
func expectCheck(t *testing.T, url string, env []string, passes bool, says ...string) {
	t.Helper()
	configs, err := cloudconfig.Load(cloudconfig.Sources{Env: append([]string{
		"OS_AUTH_URL=" + url + "/identity", "OS_USERNAME=" + simcloud.User, "OS_PASSWORD=" + simcloud.Password, "OS_PROJECT_NAME=" + simcloud.Project,
	}, env...)})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := checkClouds(t.Context(), &out, configs, spec.Policy{}, time.Minute); (err == nil) != passes {
		t.Errorf("checkClouds = %v; want it to pass: %t", err, passes)
	}
	report := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range says {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if strings.Contains(report, configs[0].Auth.Secret.Reveal()) {
		t.Error("the report holds the password")
	}
	if t.Failed() {
		t.Log(out.String())
	}
}

func TestCheckReports(t *testing.T) {
	for name, tc := range map[string]struct {
		without, env []string
		prepare      func(*simcloud.Cloud)
		passes       bool
		says         []string
	}{
		"a whole cloud": {passes: true, says: []string{
			"Project demo", "User demo", "RegionOne", "Servers yes", "with routers", "Public addresses yes", "Volumes yes", "servers 0/",
			"Identities yes", "VLANs no: no --vlan-range", "Catalog entries yes",
			"Endpoints yes (providers: amphorav1", "Host names no: --dns-zones is not set; the project's zones: sim.test",
		}},
		"a small one": {without: []string{simcloud.Routers, simcloud.Volume}, passes: true, says: []string{
			"Servers yes", "without routers", "Public addresses no", "there is no Cinder",
		}},
		"a quota of none": {
			prepare: func(c *simcloud.Cloud) { c.SetQuota(simcloud.Network, "network", 0) },
			passes:  true, says: []string{"Own networks no"},
		},
		"a sick service": {
			prepare: func(c *simcloud.Cloud) { c.Inject(simcloud.Fault{Service: simcloud.Volume}) },
			says:    []string{"Servers yes", "Cinder answered 503", "Next step"},
		},
		"a plain member":   {env: []string{"OS_USERNAME=member"}, passes: true, says: []string{"Identities no: member lacks the role admin"}},
		"a wrong password": {env: []string{"OS_PASSWORD=out-of-date"}, says: []string{"password of user demo", "Next step Check the password"}},
		"a wrong region":   {env: []string{"OS_REGION_NAME=Mars"}, says: []string{"no region Mars", "RegionOne"}},
	} {
		t.Run(name, func(t *testing.T) {
			sim, server := cloudToCheck(t, tc.without...)
			server.Start()
			if tc.prepare != nil {
				tc.prepare(sim)
			}
			expectCheck(t, server.URL, tc.env, tc.passes, tc.says...)
		})
	}
}

func TestCheckWithNoCloud(t *testing.T) {
	var out strings.Builder
	if err := checkClouds(t.Context(), &out, nil, spec.Policy{}, time.Minute); err != nil || !strings.Contains(out.String(), "simulated") {
		t.Errorf("checkClouds = %v, and printed %q", err, &out)
	}
}

func TestCheckWithPrivateCAAndClientCertificate(t *testing.T) {
	must := func(der []byte, err error) []byte {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return der
	}
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		must(nil, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	cert := "OS_CERT=" + save("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)))
	key := "OS_KEY=" + save("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private)))

	_, server := cloudToCheck(t)
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MinVersion: tls.VersionTLS13}
	server.StartTLS()
	ca := "OS_CACERT=" + save("CERTIFICATE", server.Certificate().Raw)

	expectCheck(t, server.URL, []string{ca, cert, key}, true, "Servers yes")
	expectCheck(t, server.URL, []string{"OS_INSECURE=true", cert, key}, true, "not verified")
	expectCheck(t, server.URL, []string{cert, key}, false, "Set cacert")
	expectCheck(t, server.URL, []string{ca}, false, "client certificate")
}
