package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestAClientNeverFailsWhileCredentialAndRingRotate(t *testing.T) {
	asOperator(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c, "--resend-after", "5s")
		p.succeed(p.apply("{name: lab, kind: identity, spec: {rotation_overlap: 20s}}"))
		secrets, uses := map[string]bool{}, 0
		// Any answer but a 2xx ends the test.
		fetchAndUse := func() {
			var served struct {
				ID     string `json:"application_credential_id"`
				Secret string `json:"application_credential_secret"`
			}
			p.api(http.MethodGet, "/teams/default/resources/lab/credentials", "", &served)
			answer, reply := signInWithCredential(t, c.endpoints["identity"], served.ID, served.Secret)
			if answer.StatusCode != http.StatusCreated {
				t.Fatalf("the served credential got %s %s", answer.Status, reply)
			}
			client := &cloud{tb: t, endpoints: c.endpoints, token: answer.Header.Get("X-Subject-Token")}
			client.list("network", "/networks", "networks")
			secrets[served.Secret], uses = true, uses+1
		}
		meanwhile := func(what string, done func() bool) {
			eventually(t, what, func() bool {
				over := done()
				fetchAndUse()
				return over
			})
		}
		fetchAndUse()
		for round := range 5 {
			var rotation request
			p.api(http.MethodPost, "/teams/default/resources/lab/actions", "{action: rotate}", &rotation)
			if round == 2 {
				p.signal(syscall.SIGKILL)
				p.start(t)
			}
			ring := run(t, p.dir, nil, "keys", "rotate")
			meanwhile("both have rotated", func() bool { return p.reread(rotation).ended() && !ring.running() })
			if p.succeed(rotation); ring.wait() != 0 {
				t.Fatalf("keys rotate: %s", ring.output())
			}
		}
		credentials := "/users/" + p.resource("lab").Outputs["user_id"] + "/application_credentials"
		meanwhile("the old credentials are gone", func() bool { return len(c.list("identity", credentials, "application_credentials")) == 1 })
		if t.Logf("%d uses", uses); len(secrets) != 6 {
			t.Errorf("%d different credentials were served, want 6", len(secrets))
		}

		// Every secret that Slipway chooses starts alike, the user's password too. Events are in the database.
		stored := p.output()
		folder := os.DirFS(p.dir)
		must(t, fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
			text, _ := fs.ReadFile(folder, path) // it may be a folder, or a journal that has gone
			stored += string(text)
			return err
		}))
		for secret := range secrets {
			if !chosenSecret.MatchString(secret) {
				t.Fatal("a secret does not look like one")
			}
		}
		if !strings.Contains(stored, "Rotate the credential of lab") || chosenSecret.MatchString(stored) {
			t.Error("the events were not searched, or a secret is in the data folder or the log")
		}
		p.succeed(p.deleteAll())
	})
}

var chosenSecret = regexp.MustCompile(`s0_[A-Z2-7]{26}`)
