package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	sealedUserData     = "password: correct-horse-battery"
	serverWithUserData = `resources:
- {name: net, kind: network, spec: {cidr: 10.0.0.0/24, routed: false}}
- {name: web, kind: server, spec: {flavor: m1.tiny, image: ubuntu-24.04, network: net, user_data: "` + sealedUserData + `"}}`
)

func (p *portal) mustServeUserData() {
	p.tb.Helper()
	var web struct{ Spec map[string]any }
	if p.api(http.MethodGet, "/teams/default/resources/web", "", &web); web.Spec["user_data"] != sealedUserData {
		p.tb.Fatalf("the spec is %v", web.Spec)
	}
}

// mustNotLeak searches the files of a folder, and texts, for a secret as it is and as Nova gets it.
func mustNotLeak(t *testing.T, secret, dir string, texts ...string) {
	t.Helper()
	search := func(where string, text []byte) {
		if bytes.Contains(text, []byte(secret)) || bytes.Contains(text, []byte(base64.RawStdEncoding.EncodeToString([]byte(secret)))) {
			t.Errorf("%s holds a secret", where)
		}
	}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		text, _ := fs.ReadFile(os.DirFS(dir), path) // a folder, or a file that has gone since
		search(path, text)
		return err
	}))
	for i, text := range texts {
		search(fmt.Sprint("text ", i), []byte(text))
	}
}

func TestTheRingRotatesWhileServingAndIsBackedUp(t *testing.T) {
	for name, database := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags, backups := database.empty(t), t.TempDir()
			data := flags[len(flags)-1]
			p := startPortal(t, nil, flags...)
			var accepted request
			p.api(http.MethodPost, "/teams/default/requests", serverWithUserData, &accepted, "Idempotency-Key: once")
			var printed []string
			whileReading := func(command *process) {
				t.Helper()
				for p.mustServeUserData(); command.running(); {
					p.mustServeUserData()
				}
				if printed = append(printed, command.output()); command.wait() != 0 {
					t.Fatal(command.output())
				}
			}
			for i := range 5 {
				whileReading(run(t, p.dir, nil, append([]string{"keys", "rotate"}, flags...)...))
				if i == 2 {
					whileReading(backUp(t, filepath.Join(backups, "copy"), flags))
				}
			}
			p.succeed(accepted)
			eventually(t, "the old keys are dropped", func() bool {
				p.mustServeUserData()
				files, _ := os.ReadDir(filepath.Join(data, "keys"))
				return len(files) == 2
			})
			whileReading(run(t, p.dir, nil, append([]string{"keys", "status"}, flags...)...))
			_, events := p.ask(http.MethodGet, "/api/v1/events?limit=500", "")
			if strings.Count(events, "keys.rotated") != 5 || strings.Count(p.output(), "level=") != strings.Count(p.output(), "level=INFO") {
				t.Errorf("want five rotations and a quiet log:\n%s\n%s", events, p.output())
			}
			p.signal(syscall.SIGKILL)
			printed = append(printed, events, p.output())
			mustNotLeak(t, sealedUserData, data, printed...)
			mustNotLeak(t, sealedUserData, backups)
			keys, _ := filepath.Glob(filepath.Join(data, "keys", "*"))
			for _, file := range keys {
				key, err := os.ReadFile(file)
				must(t, err)
				mustNotLeak(t, strings.TrimSpace(string(key)), t.TempDir(), printed...)
			}

			p.start(t)
			p.mustServeUserData()
			p.signal(syscall.SIGTERM)
			startPortal(t, nil, database.restored(t, filepath.Join(backups, "copy"))...).mustServeUserData()
		})
	}
}

func TestAMissingOrWrongRingStopsTheStart(t *testing.T) {
	t.Parallel()
	p, other := startPortal(t, nil), startPortal(t, nil)
	p.signal(syscall.SIGTERM)
	for ring, want := range map[string]string{
		t.TempDir(): "the key ring is missing", filepath.Join(other.dir, "slipway-data", "keys"): "the key ring is the wrong one",
	} {
		for _, command := range [][]string{{"serve", "--listen", "127.0.0.1:0"}, {"keys", "status"}, {"keys", "rotate"}, {"backup", "copy"}} {
			refused := run(t, p.dir, nil, append(command, "--key-ring", ring)...)
			if refused.wait() == 0 || !strings.Contains(refused.output(), want) {
				t.Errorf("%s: want %q, got %s", command, want, refused.output())
			}
		}
	}
}

func TestReplicasThatShareARingRotateItOnSchedule(t *testing.T) {
	t.Parallel()
	flags := append(databases["postgres"].empty(t), "--rotate-keys-every", "1s")
	c, _ := simulator(t, simcloud.Options{Instant: true})
	replicas := []*portal{startPortal(t, c, flags...), startPortal(t, c, flags...)}
	replicas[0].apply(serverWithUserData)
	eventually(t, "three keys are dropped", func() bool {
		for _, p := range replicas {
			p.mustServeUserData()
		}
		_, events := replicas[1].ask(http.MethodGet, "/api/v1/events?limit=500", "")
		return strings.Count(events, "keys.dropped") >= 3
	})
}
