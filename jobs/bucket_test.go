package jobs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const swiftAccount = "/object-store/v1/AUTH_{project}/"

func (m meddled) container() string { return swiftAccount + m.id("files/bucket") }

// upload gives the objects names that need escaping.
func (m meddled) upload(container string, count int) {
	for i := range count {
		m.Outside(http.MethodPut, fmt.Sprintf("%s/a%%20b/%%3F%%25%d", container, i), "data")
	}
}

func (m meddled) wantObjects(container string, count int) {
	m.t.Helper()
	if has := m.Outside(http.MethodGet, container, "")["X-Container-Object-Count"]; has != fmt.Sprint(count) {
		m.t.Fatalf("%s holds %v objects, want %d", container, has, count)
	}
}

func (m meddled) credentials(name string) map[string]string {
	m.t.Helper()
	handout, err := m.Intake.Credentials(m.t.Context(), models.System, models.DefaultTeam, name, "")
	if err != nil {
		m.t.Fatal(err)
	}
	return handout.Fields
}

func TestABucketThatHoldsObjectsGoesOnlyWithPurgeOnDelete(t *testing.T) {
	for name, test := range map[string]struct {
		objects int
		noBulk  bool
	}{"in bulk": {objects: 1100}, "where Swift has no bulk delete": {objects: 60, noBulk: true}} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, bucket(spec.Bucket{}))
			container := m.container()
			m.upload(container, test.objects)
			request := m.Delete("files")
			m.RunFor(time.Minute)
			wantWait(t, m.Reread(request), models.ReasonBlocked, fmt.Sprintf("holds %d objects", test.objects))
			m.wantObjects(container, test.objects)

			m.Succeed(m.Apply(bucket(spec.Bucket{PurgeOnDelete: true})))
			m.wantObjects(m.container(), test.objects)
			batches := 0
			m.Proxy = func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Query().Has("bulk-delete") {
					if batches++; test.noBulk {
						w.WriteHeader(http.StatusNoContent)
						return
					}
				}
				m.Cloud.ServeHTTP(w, r)
			}
			request = m.Delete("files")
			if m.RunFor(2 * time.Second); m.Reread(request).State != models.RequestSucceeded || batches != 3 {
				t.Errorf("the delete is %s after %d batches", m.Reread(request).State, batches)
			}
			wantCloud(t, m.Portal, census{})
		})
	}
}

func TestPurgeOnDeleteFreesADeleteThatWasSent(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	container := m.container()
	m.upload(container, 2)
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		m.Proxy = nil
		crashBefore.serve(m.Portal, w, r)
	}
	m.Delete("files")
	m.RunFor(time.Minute)
	// The old container is past taking back, so this replaces it, which must not purge.
	replacement := m.Submit(intake.Order{Items: []intake.Item{bucket(spec.Bucket{PurgeOnDelete: true})}, AllowReplace: true})
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(replacement), models.ReasonBlocked, "holds 2 objects")
	m.Succeed(m.Delete("files"))
	wantCloud(t, m.Portal, census{})
}

func TestAnOrphanedBucketIsRemovedOnlyOnceItIsEmpty(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{PurgeOnDelete: true}))
	container, marker := m.container(), m.object("files/bucket").Marker
	m.Succeed(m.Delete("files"))
	m.Clock.Step(time.Second)
	m.OutsideWith(http.MethodPut, container, http.Header{"X-Container-Meta-Slipway": {marker}})
	m.upload(container, 1)
	m.sweep()
	orphans := listOrphans(t, m.Portal)
	if len(orphans) != 1 || orphans[0].Name != "files" {
		t.Fatalf("orphans = %v", orphans)
	}
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.RemoveOrphan(models.System, orphans[0].ID)
		return err
	})
	m.RunFor(time.Minute)
	m.wantObjects(container, 1)
	m.Outside(http.MethodDelete, container+"/a%20b/%3F%250", "")
	m.RunFor(time.Minute)
	wantCloud(t, m.Portal, census{})
}

func TestTwoTeamsShareABucketsName(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	other := m.Team(t, "other")
	if _, err := m.Intake.Submit(t.Context(), models.System, other.Name, applying(bucket(spec.Bucket{}))); err != nil {
		t.Fatal(err)
	}
	m.Settle()
	wantCloud(t, m.Portal, census{"container": 2})
	m.Succeed(m.Delete("files"))
	wantCloud(t, m.Portal, census{"container": 1})
}

func TestAStrangersContainerIsNeverStampedOrDeleted(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	container := m.container()
	m.Outside(http.MethodDelete, container, "")
	m.Outside(http.MethodPut, container, "")
	if calls := m.sweep(); calls != nil || m.object("files/bucket").Damage != models.DamageLost {
		t.Errorf("the sweep made %v, and found the bucket %q", calls, m.object("files/bucket").Damage)
	}
	m.Succeed(m.Delete("files"))

	// The next one's name is taken just before it is looked up.
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/files-") {
			m.Proxy, container = nil, r.URL.Path
			m.Outside(http.MethodPut, container, "")
		}
		m.Cloud.ServeHTTP(w, r)
	}
	request := m.Apply(bucket(spec.Bucket{Public: true}))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "Slipway did not make it")
	m.Succeed(m.Delete("files"))
	if wantCloud(t, m.Portal, census{"container": 2}); mentions(m.Outside(http.MethodGet, container, ""), "X-Container-Meta") {
		t.Error("it was stamped")
	}
}

func TestABucketsSettingsArePutBack(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{QuotaGB: 1}))
	for _, change := range []http.Header{
		{"X-Container-Read": {".r:*"}}, {"X-Remove-Container-Meta-Quota-Bytes": {"x"}},
		{"X-Container-Meta-Temp-Url-Key": {"theirs"}}, {"X-Remove-Container-Meta-Slipway": {"x"}},
	} {
		m.OutsideWith(http.MethodPost, m.container(), change)
		calls, has := m.sweep(), m.Outside(http.MethodGet, m.container(), "")
		if len(calls) != 1 || audit(t, m.Portal, nil) != nil || has["X-Container-Meta-Temp-Url-Key"] != m.credentials("files")["temp_url_key"] {
			t.Errorf("after %v: the calls %v left %v", change, calls, has)
		}
	}
}

func TestAProxysNotFoundLosesNoBucket(t *testing.T) {
	m := tenanted(t, bucket(spec.Bucket{}))
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/object-store/") {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		page := httptest.NewRecorder()
		m.Cloud.ServeHTTP(page, httptest.NewRequestWithContext(r.Context(), http.MethodGet, "/object-store/nothing", nil))
		w.WriteHeader(http.StatusNotFound) // Swift's very page, without its headers
		_, _ = w.Write(page.Body.Bytes())
	}
	m.RunFor(2 * jobstest.SweepInterval)
	wantResources(t, m.Portal, "files ready")
	request := m.Delete("files")
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBackoff, "Swift did not write")
}
