package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// applyDuring has the items applied while a call is on its way, and then has `answer` serve that call.
func (m meddled) applyDuring(method, path string, answer http.Handler, items ...intake.Item) (request *models.Request) {
	m.t.Helper()
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method != method || !strings.HasSuffix(r.URL.Path, path) {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		m.Proxy, request = nil, m.Apply(items...)
		answer.ServeHTTP(w, r)
	}
	if m.RunFor(time.Minute); request == nil {
		m.t.Fatalf("there was no %s %s", method, path)
	}
	return request
}

func (m meddled) wantTakenBack(request *models.Request, ref infra.Ref, id string) {
	m.t.Helper()
	if progress := m.Succeed(request).Progress; progress.Done != progress.Total {
		m.t.Errorf("it succeeded at %+v", progress)
	}
	if o := m.object(ref); o.CloudID != id || !o.Wanted {
		m.t.Errorf("%s is %s, and was %s", ref, o.CloudID, id)
	}
}

func TestAnApplyTakesBackADeleteThatIsBeingRefused(t *testing.T) {
	t.Parallel()
	t.Run("a bucket with objects", func(t *testing.T) {
		m := tenanted(t, bucket(spec.Bucket{}))
		id := m.id("files/bucket")
		m.upload(m.container(), 2)
		m.Delete("files")
		m.wantTakenBack(m.applyDuring(http.MethodGet, id, m.Cloud, bucket(spec.Bucket{Public: true})), "files/bucket", id)
		m.wantObjects(m.container(), 2)
		if findings := audit(t, m.Portal, nil); findings != nil {
			t.Error(findings)
		}
	})
	t.Run("a network with a stranger's port, and a server that is to be on it", func(t *testing.T) {
		m := tenanted(t, network())
		id := m.id("net/network")
		plant(m.Portal, "port", `"network_id": %q`, id)
		m.Delete("net")
		m.wantTakenBack(m.applyDuring(http.MethodDelete, id, m.Cloud, network(), server("vm", nil)), "net/network", id)
		if findings := audit(t, m.Portal, census{"port": 1}); findings != nil {
			t.Error(findings)
		}
	})
	t.Run("a volume that a policy protects", func(t *testing.T) {
		m := tenanted(t, volume("data", 1))
		id := m.id("data/volume")
		forbidden := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusForbidden)
			_, _ = w.Write([]byte(`{"forbidden": {"code": 403, "message": "Policy doesn't allow volume:delete to be performed."}}`))
		})
		m.Delete("data")
		m.wantTakenBack(m.applyDuring(http.MethodDelete, id, forbidden, volume("data", 1)), "data/volume", id)
		wantCloud(t, m.Portal, census{"volume": 1})
	})
}

func TestAnApplyDuringADeleteThatGoesThroughMakesAnother(t *testing.T) {
	t.Parallel()
	m := tenanted(t, volume("data", 1))
	id := m.id("data/volume")
	m.Delete("data")
	if m.Succeed(m.applyDuring(http.MethodDelete, id, m.Cloud, volume("data", 1))); m.id("data/volume") == id {
		t.Error("the deleted volume is still on record")
	}
	wantCloud(t, m.Portal, census{"volume": 1})
}
