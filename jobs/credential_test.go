package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func openable() []intake.Item {
	return []intake.Item{identity(nil), network(), database(nil), bucket(spec.Bucket{})}
}

func TestACredentialIsRevokedByItselfOrWithWhatItOpens(t *testing.T) {
	for _, target := range []string{"lab", "db", "files"} {
		t.Run(target, func(t *testing.T) {
			m := tenanted(t, append(openable(), credential("app", target))...)
			own, first := m.credentials(target), m.credentials("app")
			for field := range own {
				if first[field] == "" {
					t.Errorf("it lacks the field %s", field)
				}
			}
			m.wantOpens(true, own, first)
			if again := m.Apply(credential("app", target)); again.Changes[0].Verb != models.VerbNone {
				t.Errorf("the same spec again is a %s", again.Changes[0].Verb)
			}
			deletion := intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: target}}}
			m.refusal(models.System, deletion, models.CodeInUse, "in use by app")

			m.Succeed(m.Delete("app"))
			m.Succeed(m.Apply(credential("app", target)))
			m.wantOpens(false, first)
			m.wantOpens(true, own, m.credentials("app"))

			deletion.Cascade = true
			m.Succeed(m.Submit(deletion))
			if findings := audit(t, m.Portal, nil); findings != nil {
				t.Error(findings)
			}
		})
	}
}

func TestWhatACredentialCannotBe(t *testing.T) {
	m := tenanted(t, append(openable(), item("spare", &spec.Bucket{}), credential("app", "files"))...)
	imported := credential("more", "db")
	imported.Import = "some-id"
	for words, order := range map[string]intake.Order{
		"spec.for: is required":                                       applying(credential("more", "")),
		"net is a network, not an identity, database or bucket":       applying(credential("more", "net")),
		`no identity, database or bucket named "file"`:                applying(credential("more", "file")),
		"app is for files, and that cannot change":                    applying(credential("app", "db")),
		"files has the credential app, and a bucket can have only":    applying(credential("more", "files")),
		"resources[0].spec.for: files has the credential app":         applying(credential("more", "files"), credential("app", "files")),
		"resources[1].spec.for: spare has the credential one":         applying(credential("one", "spare"), credential("two", "spare")),
		"db is in the portal's own project, and more is in the proje": applying(within(credential("more", "db"))),
		"a credential cannot be imported":                             applying(imported),
	} {
		m.refusal(models.System, order, models.CodeInvalid, words)
	}
}

func TestACredentialOutlastsRotationsAndNewRolesButNoRemovedRole(t *testing.T) {
	m := tenanted(t, roles("member"), credential("old", "lab"))
	old := m.credentials("old")
	m.Succeed(m.Apply(roles("member", "load-balancer_member"), credential("old", "lab"), credential("young", "lab")))
	young := m.credentials("young")
	m.Succeed(m.rotate())
	m.RunFor(61 * time.Minute)
	m.wantCredentials(3)
	m.wantOpens(true, old, young)

	// It takes no working role to have credentials.
	for _, left := range []string{"member", "reader"} {
		m.refusal(models.System, applying(roles(left)), models.CodeDestructiveChange, "the application credential old")
		m.Succeed(m.Submit(intake.Order{Items: []intake.Item{roles(left)}, AllowReplace: true}))
		m.wantOpens(false, old, young)
		old, young = m.credentials("old"), m.credentials("young")
		m.wantOpens(true, old, young)
		m.wantCredentials(3)
	}
	m.Succeed(m.Apply(credential("third", "lab")))
}

func TestACredentialIsMadeAgainWithItsDatabase(t *testing.T) {
	m := tenanted(t, network(), database(nil), credential("a", "db"), credential("b", "db"))
	before := m.credentials("a")
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{database(func(s *spec.Database) { s.Flavor = "m1.medium" })}, AllowReplace: true}))
	m.wantOpens(false, before)
	m.wantOpens(true, m.credentials("a"), m.credentials("b"))
}
