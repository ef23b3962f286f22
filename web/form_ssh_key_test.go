package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	sshKeys    = "/account/ssh-keys"
	deskBody   = "AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
	deskKey    = "ssh-ed25519 " + deskBody + " desk"
	puttyFile  = "\ufeff---- BEGIN SSH2 PUBLIC KEY ----\r\nComment: \"desk\"\r\n" + deskBody + "\r\n---- END SSH2 PUBLIC KEY ----\r\n"
	privateKey = "-----BEGIN OPENSSH PRIVATE KEY-----\nc2VjcmV0\n-----END OPENSSH PRIVATE KEY-----\n"
)

// upload is submit with a file.
func (p *shown) upload(field, content string, typed ...string) *shown {
	p.tab.t.Helper()
	inner := p.tab.handler
	defer func() { p.tab.handler = inner }()
	p.tab.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.ParseForm() == nil {
			var body bytes.Buffer
			parts := multipart.NewWriter(&body)
			r.PostForm.Del(field)
			for name, values := range r.PostForm {
				for _, value := range values {
					_ = parts.WriteField(name, value)
				}
			}
			file, _ := parts.CreateFormFile(field, "key.pub")
			_, _ = io.WriteString(file, content)
			_ = parts.Close()
			r.Header.Set("Content-Type", parts.FormDataContentType())
			r.Body, r.Form, r.PostForm = io.NopCloser(&body), nil, nil
		}
		inner.ServeHTTP(w, r)
	})
	return p.submit(typed...)
}

func (b *tab) hasKey(server, want string) {
	b.t.Helper()
	if got := b.Resource(server).Spec.(*spec.Server).SSHKey; got != want {
		b.t.Errorf("%s has the key %q, want %q", server, got, want)
	}
}

func TestKeysPageSavesAFileAndDeletesAKey(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	page := b.get(sshKeys).upload("public_key.file", "no-pty "+adasKey+"\n"+puttyFile).says("main", "Saved 2 keys", "are not kept").
		says("saved-keys", "ada@laptop", "desk", "SHA256:+DiY3wvvV6TuJJhbpZisF/zLDA0zPMSvHdkr4UvCOqU")
	page.submit("public_key", adasKey[:50], "name", "half").is(http.StatusUnprocessableEntity).says("field-public_key", adasKey[:50])
	b.send(http.MethodPost, b.routeOf(page.each("saved-keys", "action")[0]), nil).says("saved-keys", "ada@laptop").omits("desk")
}

func TestLaunchSavesANewKeyAndOffersTheLastUsed(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(newServer).submit("name", "a", "ssh_key", adasKey).is(http.StatusOK)
	// The upload outlives a refusal, though no page can choose its file again.
	b.get(newServer).upload("ssh_key.file", puttyFile, "name", "a").is(http.StatusPreconditionFailed).submit("name", "b").is(http.StatusOK)
	b.hasKey("b", deskKey)
	b.get(newServer).submit("name", "c", "ssh_key.saved", "").is(http.StatusOK)
	b.hasKey("c", "")
	b.get(newServer).says("fold-ssh", "ada@laptop", "desk").submit("name", "d").is(http.StatusOK)
	b.hasKey("d", deskKey)
	b.get(defaultTeam+"/new/environment?blueprint=workstation").says("as-yaml", deskKey)
}

func TestPrivateKeyIsNeitherShownNorStored(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	for route, field := range map[string]string{
		sshKeys: "public_key", newServer: "ssh_key", defaultTeam + "/new/pool": "ssh_key", defaultTeam + "/new/environment?blueprint=workstation": "parameters.ssh_key",
	} {
		form, mixed := b.get(route), adasKey+"\n"+privateKey
		for _, page := range []*shown{form.submit(field, mixed), form.submit(field, mixed, "intent", "preview"), form.upload(field+".file", mixed)} {
			page.says("field-"+field+"-fault", "private key").omits("c2VjcmV0")
		}
	}
	b.get(sshKeys).submit("name", privateKey, "public_key", adasKey).says("field-name-fault", "private key").omits("c2VjcmV0")
	if dump := b.Dump(t, "ssh_keys") + b.Dump(t, "events") + b.Dump(t, "resources"); strings.Contains(dump, "c2VjcmV0") || strings.Contains(dump, adasKey) {
		t.Error("the database holds what was refused")
	}
}
