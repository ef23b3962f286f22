package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestACredentialThatIsRemovedOutsideIsRepaired(t *testing.T) {
	m := tenanted(t, append(openable(), credential("login", "lab"), credential("sql", "db"), credential("key", "files"))...)
	key := m.credentials("key")
	m.Outside(http.MethodDelete, "/identity/v3/users/"+m.id("lab/user")+"/application_credentials/"+m.id("login/credential"), "")
	m.Outside(http.MethodDelete, "/database/v1.0/{project}/instances/"+m.id("db/database")+"/users/"+m.id("sql/credential"), "")
	m.OutsideWith(http.MethodPost, m.container(), http.Header{"X-Remove-Container-Meta-Temp-Url-Key-2": {"x"}})
	m.wantOpens(false, key)
	m.sweep()
	wantResources(t, m.Portal, "db ready, files ready, key ready, lab ready, login degraded, net ready, sql degraded")
	m.wantOpens(true, key)
	for _, name := range []string{"login", "sql"} {
		if _, err := m.Intake.Credentials(t.Context(), models.System, models.DefaultTeam, name, ""); models.CodeOf(err) != models.CodeConflict {
			t.Errorf("reading %s, which is lost: %v", name, err)
		}
		m.Succeed(m.repair(name))
		m.wantOpens(true, m.credentials(name))
	}
}

func TestASecondKeyOfSomeoneElsesIsLeftAlone(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	m.OutsideWith(http.MethodPost, m.container(), http.Header{"X-Container-Meta-Temp-Url-Key-2": {"theirs"}})
	request := m.Apply(credential("app", "files"))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "has a second key already")
	m.Succeed(m.Delete("app"))
	m.wantOpens(true, map[string]string{"url": m.credentials("files")["url"], "temp_url_key": "theirs"})
}

func TestANamesakeOfALostBucketGetsNoKey(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	m.Outside(http.MethodDelete, m.container(), "")
	m.Outside(http.MethodPut, m.container(), "")
	request := m.Apply(credential("app", "files"))
	m.RunFor(10 * time.Second)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "does not bear the bucket's marker")
}

func TestAUserThatTroveAcceptsAndNeverMakesIsAskedForAgain(t *testing.T) {
	m := tenanted(t, network(), database(nil))
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/users") {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		m.Proxy = nil
		w.WriteHeader(http.StatusAccepted)
	}
	request := m.Apply(credential("app", "db"))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonCloud, "database user")
	m.Succeed(request)
	m.wantOpens(true, m.credentials("app"))
}

func TestACredentialIsRevokedThoughTheDeleteOfWhatItOpensIsStuck(t *testing.T) {
	cascade := func(name string) intake.Order {
		return intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: name}}, Cascade: true}
	}
	m := tenanted(t, network(), database(nil), bucket(spec.Bucket{}), credential("key", "files"))
	key := m.credentials("key")
	m.upload(m.container(), 1)
	m.Submit(cascade("files"))
	m.Drain()
	m.wantOpens(false, key)
	m.Succeed(m.Apply(bucket(spec.Bucket{})))

	m.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete, Path: "/instances/[^/]+$", Status: http.StatusTooManyRequests})
	for _, takeBack := range []func(*models.Request) *models.Request{
		func(stuck *models.Request) *models.Request { cancel(t, m.Portal, stuck); return m.Delete("sql") },
		func(*models.Request) *models.Request { return m.Apply(database(nil)) },
	} {
		m.Succeed(m.Apply(database(nil), credential("sql", "db")))
		login, stuck := m.credentials("sql"), m.Submit(cascade("db"))
		m.Drain()
		takeBack(stuck)
		m.RunFor(time.Minute)
		m.wantOpens(false, login)
	}
}

func TestTheKeyOfAnAbandonedCredentialIsAnOrphan(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}), credential("app", "files"))
	key, request := m.credentials("app"), m.Delete("app")
	if _, err := m.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.sweep()
	orphans := listOrphans(t, m.Portal)
	if len(orphans) != 1 || orphans[0].Type != "container_key" {
		t.Fatalf("orphans = %+v", orphans)
	}
	m.MustWrite(t, func(tx *models.Tx) error { _, err := tx.RemoveOrphan(models.System, orphans[0].ID); return err })
	m.sweep()
	m.wantOpens(false, key)
	m.wantOpens(true, m.credentials("files"))
}

func TestTheRepairOfWhatItOpensIssuesACredentialAgain(t *testing.T) {
	m := tenanted(t, append(openable(), credential("login", "lab"), credential("sql", "db"), credential("key", "files"))...)
	m.Outside(http.MethodDelete, "/identity/v3/users/"+m.id("lab/user"), "")
	m.Outside(http.MethodDelete, "/database/v1.0/{project}/instances/"+m.id("db/database"), "")
	m.Outside(http.MethodDelete, m.container(), "")
	m.RunFor(time.Minute)
	m.sweep()
	wantResources(t, m.Portal, "db degraded, files degraded, key degraded, lab degraded, login degraded, net ready, sql degraded")
	for target, name := range map[string]string{"lab": "login", "db": "sql", "files": "key"} {
		m.Succeed(m.repair(target))
		m.wantOpens(true, m.credentials(name))
	}
}
