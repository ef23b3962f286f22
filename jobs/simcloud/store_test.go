package simcloud_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func journal(t *testing.T, dir string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "journal.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// folderWith is what a kill leaves behind: a journal that nobody closed.
func folderWith(t *testing.T, journal string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "journal.jsonl"), []byte(journal), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestWhatWasAnsweredSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	before := start(t, simcloud.Options{Dir: dir})
	before.SetQuota(simcloud.Compute, "instances", 1)
	port := before.createPort()
	server := before.createServer(http.StatusAccepted, port).text("server", "id")
	before.want(http.StatusNoContent, "DELETE", networks+"/"+before.createNetwork(http.StatusCreated).text("network", "id"), "")
	before.Inject(simcloud.Fault{Effect: simcloud.LandLate, Delay: time.Minute, Times: 1})
	before.want(http.StatusGatewayTimeout, "POST", "/network/v2.0/routers", `{"router": {}}`)

	// The second restart reads a compacted journal.
	dir = folderWith(t, journal(t, dir))
	start(t, simcloud.Options{Dir: dir})
	after := start(t, simcloud.Options{Dir: folderWith(t, journal(t, dir))})

	if after.project != before.project {
		t.Errorf("the project's ID changed from %s to %s", before.project, after.project)
	}
	after.token = before.token
	path := "/network/v2.0/ports/" + port
	if got, want := after.get(path).body, before.get(path).body; got != want {
		t.Errorf("the port is %s, want %s", got, want)
	}
	after.wantCensus(map[string]int{"port": 1, "server": 1})
	after.wantServer(server, "BUILD")
	after.step(time.Minute)
	after.wantServer(server, "ACTIVE")
	after.wantCensus(map[string]int{"port": 1, "server": 1, "router": 1})
	after.createServer(http.StatusForbidden, after.createPort())
}

func TestAWriteCutShortIsDroppedWhole(t *testing.T) {
	dir := t.TempDir()
	c := start(t, simcloud.Options{Dir: dir})
	c.createNetwork(http.StatusCreated)
	c.want(http.StatusCreated, "POST", "/network/v2.0/security-groups", `{"security_group": {"name": "web"}}`)

	saved := journal(t, dir)
	start(t, simcloud.Options{Dir: folderWith(t, saved[:len(saved)-20])}).wantCensus(map[string]int{"network": 1})
}

func TestNewRefusesABadFolder(t *testing.T) {
	inUse := t.TempDir()
	start(t, simcloud.Options{Dir: inUse})
	for want, dir := range map[string]string{
		"in use":        inUse,
		"line 2":        folderWith(t, "[]\nnonsense\n[]\n"),
		"newer release": folderWith(t, `[{"table": "starship", "id": "1"}]`+"\n"),
	} {
		if _, err := simcloud.New(simcloud.Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New() = %v, want an error that says %q", err, want)
		}
	}
}

func TestCloseFreesTheFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	c := start(t, simcloud.Options{Dir: dir})
	c.createNetwork(http.StatusCreated)
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	c.createNetwork(http.StatusServiceUnavailable)
	start(t, simcloud.Options{Dir: dir}).wantCensus(map[string]int{"network": 1})

	for _, path := range []string{dir, filepath.Join(dir, "journal.jsonl")} {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v, want owner-only", path, info.Mode())
		}
	}
}

func TestAStartCompactsTheJournal(t *testing.T) {
	dir := t.TempDir()
	c := start(t, simcloud.Options{Dir: dir})
	id := c.createNetwork(http.StatusCreated).text("network", "id")
	c.want(http.StatusNoContent, "DELETE", networks+"/"+id, "")

	dir = folderWith(t, journal(t, dir))
	start(t, simcloud.Options{Dir: dir})
	if strings.Contains(journal(t, dir), id) {
		t.Error("the journal still holds a deleted network")
	}
}

// The time of a write should be the same whatever the number of objects.
func BenchmarkWrite(b *testing.B) {
	for name, objects := range map[string]int{"empty": 0, "20000 networks": 20_000} {
		b.Run(name, func(b *testing.B) {
			c := start(b, simcloud.Options{Dir: b.TempDir()})
			c.SetQuota(simcloud.Network, "network", -1)
			for range objects {
				c.createNetwork(http.StatusCreated)
			}
			for b.Loop() {
				c.createNetwork(http.StatusCreated)
			}
		})
	}
}
