package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/storetest"
)

// databases has, for each sort, the flags of an empty one, and of one restored as docs/backup.md says.
var databases = map[string]struct {
	empty    func(*testing.T) []string
	restored func(t *testing.T, backup string) []string
}{
	"sqlite": {
		func(t *testing.T) []string { return []string{"--data", t.TempDir()} },
		func(t *testing.T, backup string) []string {
			dir := withRingOf(t, backup)
			must(t, os.Rename(backup, filepath.Join(dir, "slipway.db")))
			return []string{"--data", dir}
		},
	},
	"postgres": {
		func(t *testing.T) []string {
			needsPrograms(t, "pg_dump", "psql")
			return []string{"--database-url", storetest.PostgresURL(t), "--data", t.TempDir()}
		},
		func(t *testing.T, backup string) []string {
			url := storetest.PostgresURL(t)
			restore := exec.CommandContext(t.Context(), "psql", "-X", "--single-transaction", "-v", "ON_ERROR_STOP=1", "-f", backup, url)
			if output, err := restore.CombinedOutput(); err != nil {
				t.Fatalf("psql: %v\n%s", err, output)
			}
			return []string{"--database-url", url, "--data", withRingOf(t, backup)}
		},
	},
}

// withRingOf returns a new data folder that holds a backup's key ring.
func withRingOf(t *testing.T, backup string) string {
	t.Helper()
	dir := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "tar", "-xof", backup+".keys.tar", "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("tar: %v\n%s", err, output)
	}
	return dir
}

func backUp(t *testing.T, file string, database []string) *process {
	t.Helper()
	return run(t, t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}, append([]string{"backup", file}, database...)...)
}

func TestABackupTakenMidwayIsRestoredWithOneOfEach(t *testing.T) {
	for name, database := range databases {
		for _, portalWentOn := range []bool{true, false} {
			t.Run(name+map[bool]string{true: "/finished since", false: "/lost at once"}[portalWentOn], func(t *testing.T) {
				t.Parallel()
				c, sim := simulator(t, simcloud.Options{Instant: true})
				release := sim.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/subnets$", Effect: simcloud.HangAfter})
				flags, file := database.empty(t), filepath.Join(t.TempDir(), "the backup?")
				p := startPortal(t, c, flags...)
				accepted := p.applyEnvironment()
				eventually(t, "Neutron has the subnet", func() bool { return c.census()["subnets"] == 1 })
				if code := backUp(t, file, flags).wait(); code != 0 {
					t.Fatalf("exit code %d", code)
				}
				if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 {
					t.Fatalf("the backup is %v (error %v), want a file for its owner only", info, err)
				}
				if portalWentOn {
					release()
					p.succeed(accepted)
				}
				p.signal(syscall.SIGKILL)
				release()

				restored := startPortal(t, c, append(database.restored(t, file), "--resend-after", "1s")...)
				restored.succeed(accepted)
				c.wantCensus(wholeEnvironment)
				restored.succeed(restored.deleteAll())
				c.wantCensus(census{})
			})
		}
	}
}

func TestABackupReplacesNothingAndNeedsADatabase(t *testing.T) {
	t.Parallel()
	p, dir := startPortal(t, nil), t.TempDir()
	taken := filepath.Join(dir, "taken")
	must(t, os.WriteFile(taken, []byte("mine"), 0o600))
	data := []string{"--data", filepath.Join(p.dir, "slipway-data")}
	for want, backup := range map[string]*process{
		"exists already":   backUp(t, taken, data),
		"cannot write in":  backUp(t, filepath.Join(dir, "nowhere", "copy"), data),
		"there is none in": backUp(t, filepath.Join(dir, "copy"), []string{"--data", dir}),
	} {
		if backup.wait() == 0 || !strings.Contains(backup.output(), want) {
			t.Errorf("want a refusal with %q, got %s", want, backup.output())
		}
	}
	left, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(taken); len(left) != 1 || string(text) != "mine" {
		t.Errorf("the folder holds %v, and the file %q", left, text)
	}
}
