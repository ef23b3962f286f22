package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/e2e/mailpit"
)

// mailServer is a real one, on loopback.
type mailServer struct {
	*mailpit.Server
	tb testing.TB
}

func startMailServer(tb testing.TB) mailServer {
	tb.Helper()
	return mailServer{mailpit.Start(tb), tb}
}

// flags have a portal send its mail here.
func (m mailServer) flags() []string {
	return []string{"--smtp-server", m.Address, "--mail-from", "Slipway <slipway@example.org>"}
}

// await returns the first link of the first mail to an address whose subject has these words.
func (m mailServer) await(to, subject string) (link string) {
	m.tb.Helper()
	var found mailpit.Message
	eventually(m.tb, to+" gets a mail about "+subject, func() bool {
		for _, found = range m.Messages() {
			if found.To[0].Address == to && strings.Contains(found.Subject, subject) {
				return true
			}
		}
		return false
	})
	return regexp.MustCompile(`https?://\S+`).FindString(found.Text)
}

// setEmail gives a person an address, and with it all the mail that is for them.
func (p *portal) setEmail(user, address string) {
	p.tb.Helper()
	p.api(http.MethodPatch, "/admin/users/"+user+"/mail", "email: "+address, nil)
}
