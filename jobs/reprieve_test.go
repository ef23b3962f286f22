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
func (m meddled) applyDuring(method, path string, answer http.Handler, items ...intake.Item) *models.Request {
	m.t.Helper()
	return m.submitDuring(method, path, answer, intake.Order{Items: items})
}

func (m meddled) submitDuring(method, path string, answer http.Handler, order intake.Order) (request *models.Request) {
	m.t.Helper()
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method != method || !strings.HasSuffix(r.URL.Path, path) {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		m.Proxy, request = nil, m.Submit(order)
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

func TestADeleteIsTakenBackBesideAReplacementThatHasLeave(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), item("old", &spec.Network{CIDR: "10.43.0.0/24"}), server("vm", func(s *spec.Server) { s.Network = "old" }))
	id, was := m.id("net/network"), m.id("vm/server")
	plant(m.Portal, "port", `"network_id": %q`, id)
	m.Delete("net")
	move := intake.Order{Items: []intake.Item{network(), server("vm", nil)}, AllowReplace: true}
	m.wantTakenBack(m.submitDuring(http.MethodDelete, id, m.Cloud, move), "net/network", id)
	if findings := audit(t, m.Portal, census{"port": 1}); findings != nil || m.id("vm/server") == was {
		t.Errorf("vm is %s, and was %s: %v", m.id("vm/server"), was, findings)
	}
}

func TestTakingADeleteBackResumesNothingThatWasCancelled(t *testing.T) {
	t.Parallel()
	for name, before := range map[string][]intake.Item{
		"a create":      nil,
		"a replacement": {item("old", &spec.Network{CIDR: "10.43.0.0/24"}), server("vm", func(s *spec.Server) { s.Network = "old" })},
	} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, append(before, network())...)
			id, servers := m.id("net/network"), m.Cloud.Census()["server"]
			plant(m.Portal, "port", `"network_id": %q`, id)
			m.Delete("net")
			var cancelled *models.Request
			meanwhile := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				cancelled = m.Submit(intake.Order{Items: []intake.Item{server("vm", nil)}, AllowReplace: true})
				cancel(t, m.Portal, cancelled)
				m.Cloud.ServeHTTP(w, r)
			})
			m.wantTakenBack(m.applyDuring(http.MethodDelete, id, meanwhile, network()), "net/network", id)
			if state, now := m.Resource("vm").State, m.Cloud.Census()["server"]; state != models.ResourceFailed || now != servers {
				t.Fatalf("vm is %s, and the cloud has %d servers", state, now)
			}
			if before != nil {
				m.refusal(models.System, intake.Order{Items: []intake.Item{server("vm", nil)}}, models.CodeDestructiveChange, "vm")
			}
			m.Succeed(retry(t, m.Portal, cancelled))
			if findings := audit(t, m.Portal, census{"port": 1}); findings != nil {
				t.Error(findings)
			}
		})
	}
}

func TestAnApplyTakesBackTheDeleteOfAnIdentityThatIsNotEmpty(t *testing.T) {
	t.Parallel()
	m := tenanted(t, identity(nil))
	id, served := m.id("lab/identity"), m.served().CloudID
	m.asTenant(http.MethodPost, "/network/v2.0/networks", `{"network": {"name": "theirs"}}`)
	m.Delete("lab")
	m.wantTakenBack(m.applyDuring(http.MethodGet, "/networks", m.Cloud, identity(nil), within(volume("data", 1))), "lab/identity", id)
	if findings := audit(t, m.Portal, census{"network": 1}); findings != nil || m.served().CloudID != served {
		t.Errorf("it serves %s, and served %s: %v", m.served().CloudID, served, findings)
	}
}
