package jobs_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func applying(items ...intake.Item) intake.Order { return intake.Order{Items: items} }

func TestWhatAnIdentityMayNotAskFor(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()), volume("data", 1), item("audit", &spec.Identity{Roles: []string{"reader"}}))
	member := m.Member(t, m.Default, "mia", models.Member)
	in := func(name string, i intake.Item) intake.Item { i.Identity = name; return i }
	imported := identity(nil)
	imported.Name, imported.Import = "other", "abc"
	for words, i := range map[string]intake.Item{
		"spec.roles[1]: admin cannot be given":                   roles("member", "Admin"),
		`spec.roles[1]: "manager" is not a role that this`:       roles("member", "manager"),
		"spec.roles: must keep member, which Slipway needs":      roles("reader"),
		"spec.quota.vcpus: 999 is more than the":                 quota(spec.Amounts{"vcpus": 999}),
		"spec.quota.vlans: is not a known field":                 quota(spec.Amounts{"vlans": 1}),
		"spec.quota.servers: must be between 0":                  quota(spec.Amounts{"servers": -1}),
		`spec.rotate_every: "weekly" is not a duration`:          identity(func(s *spec.Identity) { s.RotateEvery = "weekly" }),
		"identity: an identity is a project of its own":          within(identity(nil)),
		`identity: the team has no identity named "lap"; did`:    in("lap", volume("more", 1)),
		"identity: data is a volume, not an identity":            in("data", volume("more", 1)),
		"identity: nothing can be made in audit":                 in("audit", volume("more", 1)),
		"identity: data is in the portal's own project and can":  within(volume("data", 1)),
		"data is in the portal's own project, and vm is in the ": server("vm", func(s *spec.Server) { s.Volumes = []string{"data"} }),
		"spec.physical: cannot be set on an existing network":    item("lan", &spec.Network{Existing: "campus", Physical: true}),
	} {
		m.refusal(member, applying(i), models.CodeInvalid, words)
	}
	m.refusal(models.System, applying(imported), models.CodeInvalid, "an identity cannot be imported")
	m.refusal(member, intake.Order{Action: models.ActionRotate, Items: []intake.Item{{Name: "data"}}}, models.CodeInvalid, "nothing to rotate")

	// What an admin has granted stays when a member edits the rest.
	m.Succeed(m.Apply(quota(spec.Amounts{"vcpus": 999})))
	if _, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, applying(quota(spec.Amounts{"vcpus": 999, "servers": 1}))); err != nil {
		t.Error(err)
	}
}

func TestWithoutAnAdminOfTheCloudItIsRefusedAtOnce(t *testing.T) {
	m := tenanted(t, volume("data", 1))
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/v3/roles") {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusForbidden)
		_, _ = w.Write([]byte(`{"error": {"code": 403, "title": "Forbidden", "message": "You are not authorized."}}`))
	}
	m.sweep()
	m.refusal(models.System, applying(identity(nil)), models.CodeInvalid, "cannot make projects: it lacks the role admin")
	m.refusal(models.System, applying(physical("net")), models.CodeInvalid, "cannot make VLANs")
}

func TestANewTeamMayMakeNoIdentityAndNoVLAN(t *testing.T) {
	m := tenanted(t, volume("data", 1))
	m.Team(t, "guests")
	for key, i := range map[string]intake.Item{"identities": identity(nil), "vlans": physical("net")} {
		_, err := m.Intake.Submit(t.Context(), models.System, "guests", applying(i))
		if models.CodeOf(err) != models.CodeLimitExceeded || !strings.Contains(err.Error(), "limits."+key+": 0 used, 1 more asked for, 0 allowed") {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestAMemberImportsFromTheirOwnProjectOnly(t *testing.T) {
	m := tenanted(t, identity(nil))
	member := m.Member(t, m.Default, "mia", models.Member)
	adopt := func(name, id string) *models.Request {
		i := within(volume(name, 1))
		i.Import = id
		request, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, applying(i))
		if err != nil {
			t.Fatal(err)
		}
		m.Settle()
		return m.Reread(request)
	}
	const path, body = "/volume/v3/{project}/volumes", `{"volume": {"size": 1}}`
	m.Succeed(adopt("mine", m.asTenant(http.MethodPost, path, body)))
	wantFailure(t, adopt("theirs", m.byHand(http.MethodPost, path, body)), models.FailureRefused, "the identity's project has no volume")
}

func TestWhatShrinksCountsUntilItHas(t *testing.T) {
	sized := func(name, flavor string) intake.Item { return server(name, func(s *spec.Server) { s.Flavor = flavor }) }
	m := tenanted(t, quota(spec.Amounts{"vcpus": 0}), network(), sized("one", "m1.large"))
	if _, err := m.Pool().ExecContext(t.Context(), `UPDATE teams SET limits = '{"vcpus": 5}', identity = 'lab'`); err != nil {
		t.Fatal(err)
	}
	shrink := m.Submit(intake.Order{Items: []intake.Item{sized("one", "m1.tiny")}, AllowReplace: true})
	cancel(t, m.Portal, shrink)
	m.refusal(models.System, applying(sized("two", "m1.large")), models.CodeLimitExceeded, "4 used, 4 more asked for, 5 allowed")
	m.Succeed(retry(t, m.Portal, shrink))
	m.Succeed(m.Apply(sized("two", "m1.large")))
	m.refusal(m.Member(t, m.Default, "mia", models.Member), deleteLab, models.CodeForbidden, "the team's default identity")
}
