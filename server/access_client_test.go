package server

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

// register gives the default team a member who has castPassword.
func (p *testPortal) register(t *testing.T, name string) {
	t.Helper()
	var key string
	p.MustWrite(t, func(tx *models.Tx) (err error) {
		_, key, err = tx.Invite(models.System, p.Default, models.Member, "")
		return err
	})
	if _, _, err := p.Register(t.Context(), key, models.Login{Name: name, Password: castPassword}); err != nil {
		t.Fatal(err)
	}
}

// request makes one of a call such as "POST /sign-in". The body is JSON or a form.
func (p *testPortal) request(t *testing.T, call, body string, header http.Header) *http.Request {
	t.Helper()
	method, route, _ := strings.Cut(call, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, p.URL+route, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(r.Header, header)
	if strings.HasPrefix(body, "{") {
		r.Header.Set("Content-Type", "application/json")
	} else if body != "" {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	return r
}

type reply struct {
	status int
	header http.Header
	body   string
}

// exchange follows no redirect.
func (*testPortal) exchange(t *testing.T, r *http.Request) reply {
	t.Helper()
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header, string(body)}
}

func (r reply) text() string { return fmt.Sprint(r.header, r.body) }

func (r reply) asksToSignIn() bool {
	return strings.HasPrefix(r.header.Get("Location"), "/sign-in?next=")
}
