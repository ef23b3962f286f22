package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestCLISavesListsAndDeletesSSHKeys(t *testing.T) {
	t.Parallel()
	const (
		laptop = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOP"
		desk   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOQ"
	)
	user := cliUserOf(t, startPortal(t, nil))
	user.run("ssh-keys").ok(`^$`)
	user.write("authorized_keys", laptop+" work\r\n"+`from="192.0.2.1" `+desk+" work\r\n")
	user.run("ssh-keys add authorized_keys").ok(`^NAME.*\n(work .*SHA256:\S+ +never\n){2}$`)
	user.run("ssh-keys delete work").fails(`2 keys are called "work"`, `SHA256:`)
	user.run("ssh-keys add - --name laptop", laptop).ok(`\nlaptop `)
	user.run("ssh-keys delete work").ok()
	user.run("ssh-keys --user admin").ok(`^NAME.*\nlaptop .*\n$`)
	user.run("ssh-keys -o json").ok(`"name": "laptop"`)
	user.run("ssh-keys delete work").fails(`no saved key`)
	user.run("ssh-keys add -").fails(`is empty`)

	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a private key made a call") }))
	defer silent.Close()
	user.run("ssh-keys add - --url "+silent.URL, "-----BEGIN OPENSSH PRIVATE KEY-----", "b3BlbnNzaC1rZXktdjEAAAAA", "-----END OPENSSH PRIVATE KEY-----").
		fails(`private key`)
}
