package jobs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func identity(change func(*spec.Identity)) intake.Item {
	s := new(spec.Identity)
	if change != nil {
		change(s)
	}
	return item("lab", s)
}

func within(item intake.Item) intake.Item {
	item.Identity = "lab"
	return item
}

func physical(name string) intake.Item {
	return item(name, &spec.Network{CIDR: "10.42.0.0/24", Physical: true, Routed: new(false)})
}

func roles(names ...string) intake.Item { return identity(func(s *spec.Identity) { s.Roles = names }) }

// tenanted is a portal with the identity lab.
func tenanted(t *testing.T, items ...intake.Item) meddled {
	t.Helper()
	p := mortalPortal(t)
	p.Succeed(p.Apply(items...))
	return meddled{p, t}
}

func (m meddled) rotate() *models.Request {
	return m.Submit(intake.Order{Action: models.ActionRotate, Items: []intake.Item{{Name: "lab"}}})
}

// served is the credential that a member would be handed now, or nil.
func (m meddled) served() (newest *models.Object) {
	m.t.Helper()
	rows, err := m.Read(context.WithoutCancel(m.t.Context())).Objects(m.Resource("lab").ID)
	if err != nil {
		m.t.Fatal(err)
	}
	issued := kinds.Of(spec.KindIdentity).Credentials(kinds.Stored(m.Resource("lab"), rows, m.Now()))
	for _, row := range rows {
		if len(issued) > 0 && row.CloudID == issued[len(issued)-1].Fields["application_credential_id"] {
			newest = row
		}
	}
	return newest
}

// token signs in with a credential, and returns "" if Keystone refuses it.
func (m meddled) token(credential *models.Object) string {
	return m.as("", http.MethodPost, "/identity/v3/auth/tokens", fmt.Sprintf(
		`{"auth": {"identity": {"methods": ["application_credential"], "application_credential": {"id": %q, "secret": %q}}}}`,
		credential.CloudID, credential.Secret.Reveal())).Header().Get("X-Subject-Token")
}

func (m meddled) as(token, method, path, body string) *httptest.ResponseRecorder {
	reply, call := httptest.NewRecorder(), httptest.NewRequestWithContext(m.t.Context(), method, path, strings.NewReader(body))
	call.Header.Set("X-Auth-Token", token)
	call.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	m.Cloud.ServeHTTP(reply, call)
	return reply
}

// asTenant makes a call with the served credential, which must succeed, and returns the ID in the reply.
func (m meddled) asTenant(method, path, body string) (id string) {
	m.t.Helper()
	reply := m.as(m.token(m.served()), method, strings.ReplaceAll(path, "{project}", m.id("lab/identity")), body)
	if reply.Code >= http.StatusMultipleChoices {
		m.t.Fatalf("%s %s: %d %s", method, path, reply.Code, reply.Body)
	}
	var wrapped map[string]struct{ ID string }
	_ = json.Unmarshal(reply.Body.Bytes(), &wrapped) // not every reply has one
	for _, made := range wrapped {
		id = made.ID
	}
	return id
}

func (m meddled) refusal(actor models.Actor, order intake.Order, code models.Code, words string) {
	m.t.Helper()
	_, err := m.Intake.Submit(m.t.Context(), actor, models.DefaultTeam, order)
	if models.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		m.t.Errorf("got %s: %v\nwant %s with %q", models.CodeOf(err), err, code, words)
	}
}
