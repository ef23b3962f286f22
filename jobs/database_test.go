package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func sized(gb int) intake.Item { return database(func(s *spec.Database) { s.SizeGB = gb }) }

func TestADatabaseGrowsInPlaceAndItsPasswordOpensItAlone(t *testing.T) {
	other := database(nil)
	other.Name = "other"
	m := tenanted(t, network(), database(nil), other)
	id, key := m.id("db/database"), m.credentials("db")
	if !m.Cloud.DatabaseAdmits(id, key["user"], key["password"], key["database"]) ||
		m.Cloud.DatabaseAdmits(m.id("other/database"), key["user"], key["password"], key["database"]) {
		t.Error("the password does not open just its own")
	}
	outputs := m.Resource("db").Outputs
	if outputs["zone"] == "" || outputs["host"] != key["host"] || outputs["port"] != "3306" || mentions(outputs, key["password"]) {
		t.Errorf("outputs = %v", outputs)
	}
	// Naming what it has, and giving its network another router, lose nothing.
	m.Succeed(m.Apply(database(func(s *spec.Database) { s.SizeGB, s.Zone, s.Version = 3, outputs["zone"], "8.0" })))
	m.Succeed(m.Apply(item("net", &spec.Network{CIDR: "10.42.0.0/24", Routed: new(false)})))
	m.Succeed(m.Apply(network()))
	if m.id("db/database") != id || audit(t, m.Portal, nil) != nil {
		t.Errorf("it was replaced, or %v", audit(t, m.Portal, nil))
	}
	m.refusal(models.System, applying(sized(2)), models.CodeDestructiveChange, "the database db")
	m.refusal(models.System, applying(database(func(s *spec.Database) { s.SizeGB, s.Flavor = 3, "m1.tiny" })), models.CodeDestructiveChange, "the database db")
	m.refusal(models.System, applying(item("net", &spec.Network{CIDR: "10.43.0.0/24"})), models.CodeDestructiveChange, "the database db")
	m.Succeed(m.Delete("net", "db", "other"))
	wantCloud(t, m.Portal, census{})
}

func TestDatabasesAndBucketsThatCannotBeMadeAreRefused(t *testing.T) {
	m := tenanted(t, network(), item("island", &spec.Network{CIDR: "10.1.0.0/24", Routed: new(false)}))
	imported := bucket(spec.Bucket{})
	imported.Import = "photos"
	for words, asked := range map[string]intake.Item{
		"needs a router":         database(func(s *spec.Database) { s.Network = "island" }),
		`no mysql version "5.7"`: database(func(s *spec.Database) { s.Version = "5.7" }),
		"must be mysql":          database(func(s *spec.Database) { s.Engine = "redis" }),
		`no zone "zone-z"`:       database(func(s *spec.Database) { s.Zone = "zone-z" }),
		"cannot be imported":     imported,
		"must be between":        bucket(spec.Bucket{QuotaGB: -1}),
		"not a bucket or":        using("net"),
	} {
		m.refusal(models.System, applying(asked), models.CodeInvalid, words)
	}
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Limits: map[string]*int{"volume_gb": new(4)}}, m.Intake.Policy())
		return err
	})
	m.refusal(models.System, applying(sized(5)), models.CodeLimitExceeded, "volume_gb")

	m = meddled{jobstest.New(t, simcloud.ObjectStore, simcloud.Database), t}
	m.refusal(models.System, applying(bucket(spec.Bucket{})), models.CodeInvalid, "does not run Swift")
	m.refusal(models.System, applying(bucket(spec.Bucket{Binding: spec.WaitForFirstConsumer})), models.CodeInvalid, "does not run Swift")
	m.refusal(models.System, applying(network(), database(nil)), models.CodeInvalid, "does not run Trove")
}

func TestTrovesRefusalsAreToldApart(t *testing.T) {
	m := tenanted(t, network())
	request := m.Apply(sized(11))
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureRefused, "cannot exceed maximum")

	m.Cloud.SetQuota(simcloud.Database, "volumes", 2)
	request = m.Apply(sized(3))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonQuota, "Quota exceeded")

	m.Cloud.SetZoneFull("zone-a", true)
	request = m.Apply(database(func(s *spec.Database) { s.Zone = "zone-a" }))
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureNoCapacity, "No valid host")

	// A delete overtakes the create, and Trove takes it only after the build.
	m.Apply(database(nil))
	m.RunFor(2 * time.Second)
	request = m.Delete("db", "net")
	m.Drain()
	wantWait(t, m.Reread(request), models.ReasonBlocked, "BUILD")
	m.Succeed(request)
	wantCloud(t, m.Portal, census{})
}

func TestStorageInAnIdentitysProject(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()), within(database(nil)), within(bucket(spec.Bucket{})), within(using("db", "files")))
	if !mentions(m.credentials("files")["url"], "/AUTH_"+m.id("lab/identity")+"/files-") {
		t.Errorf("the bucket is at %s", m.credentials("files")["url"])
	}
	// The portal stands in for a user that cannot sign in. Trove lets it, and Swift does not.
	user := "/identity/v3/users/" + m.id("lab/user")
	m.byHand(http.MethodPatch, user, `{"user": {"enabled": false}}`)
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			w.WriteHeader(http.StatusServiceUnavailable) // or the user would be mended
			return
		}
		m.Cloud.ServeHTTP(w, r)
	}
	m.sweep()
	if m.object("files/bucket").Damage != "" || m.object("db/database").Damage != "" {
		t.Error("what the portal cannot see was taken for lost")
	}
	m.Succeed(m.Delete("vm", "db"))
	request := m.Delete("files")
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "the identity lab")

	m.Proxy = nil
	m.byHand(http.MethodPatch, user, `{"user": {"enabled": true}}`)
	m.Restart() // a refused sign-in is held by the real clock
	m.Succeed(request)
	m.Succeed(m.Delete("net", "lab"))
	wantCloud(t, m.Portal, census{})
}
