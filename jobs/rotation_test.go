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

func rotating(every, overlap string) intake.Item {
	return identity(func(s *spec.Identity) { s.RotateEvery, s.RotationOverlap = every, overlap })
}

func (m meddled) wantCredentials(want int) {
	m.t.Helper()
	if got := m.Cloud.Census()["application_credential"]; got != want {
		m.t.Fatalf("Keystone has %d credentials, want %d", got, want)
	}
}

func TestTheOldCredentialWorksForTheOverlapAndNoLonger(t *testing.T) {
	m := tenanted(t, rotating("", "10m"))
	old := m.served()
	m.Succeed(m.rotate())
	if lab := m.Resource("lab"); m.served().Secret == old.Secret || lab.Generation != 1 || lab.State != models.ResourceReady {
		t.Fatalf("after a rotation, lab is %s at generation %d and serves %s", lab.State, lab.Generation, m.served().Ref)
	}
	m.Succeed(m.Apply(rotating("", "10m")))
	if m.RunFor(10*time.Minute - time.Second); m.token(old) == "" {
		t.Error("the old credential died within its overlap")
	}
	if m.RunFor(2 * time.Second); m.token(old) != "" || m.token(m.served()) == "" {
		t.Error("after the overlap, the old credential works or the new one does not")
	}
	m.wantCredentials(1)
}

func TestASchedulePutOnLaterRotatesAndCanBeTakenOff(t *testing.T) {
	m := tenanted(t, identity(nil))
	m.Succeed(m.Apply(rotating("10m", "15m")))
	m.RunFor(31 * time.Minute)
	if m.wantCredentials(3); m.served().Key() != "credential:4" {
		t.Errorf("after three periods it serves %s", m.served().Key())
	}
	m.Succeed(m.Apply(rotating("", "1s")))
	m.RunFor(20 * time.Minute)
	if m.wantCredentials(1); m.served().Key() != "credential:4" {
		t.Errorf("with no schedule it serves %s", m.served().Key())
	}
}

func TestAFailedRotationKeepsTheOldAndIsTriedAgain(t *testing.T) {
	m := tenanted(t, rotating("5m", "1s"))
	old := m.served()
	mend := m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "application_credentials$", Status: http.StatusTooManyRequests})
	if m.RunFor(25 * time.Minute); m.Resource("lab").State != models.ResourceFailed || m.served().ID != old.ID || m.token(old) == "" {
		t.Fatalf("lab is %s and serves %s", m.Resource("lab").State, m.served().Key())
	}
	mend()
	if m.RunFor(12 * time.Minute); m.Resource("lab").State != models.ResourceReady || m.token(old) != "" {
		t.Errorf("lab is %s and serves %s", m.Resource("lab").State, m.served().Key())
	}
}

func TestARotationWaitsItsTurnAndSupersedesNothing(t *testing.T) {
	m := tenanted(t, identity(nil))
	update, first, second := m.Apply(quota(spec.Amounts{"vcpus": 2})), m.rotate(), m.rotate()
	for _, request := range []*models.Request{update, first, second} {
		m.Succeed(request)
	}
	m.wantCredentials(2)
}

func TestRolesChangeTheCredential(t *testing.T) {
	m := tenanted(t, roles("member"))
	first := m.served()
	m.Succeed(m.Apply(roles("member", "load-balancer_member")))
	held := m.Outside(http.MethodGet, "/identity/v3/users/"+m.id("lab/user")+"/application_credentials/"+m.served().CloudID, "")
	if !mentions(held["roles"], "load-balancer_member") || m.token(first) == "" {
		t.Errorf("the new credential has %v, or the old one has died", held["roles"])
	}
	second := m.served()
	m.refusal(models.System, applying(roles("member")), models.CodeDestructiveChange, "load-balancer_member of lab would be removed, losing every credential")
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{roles("member")}, AllowReplace: true}))
	if m.wantCredentials(1); m.token(first) != "" || m.token(second) != "" || m.token(m.served()) == "" {
		t.Error("an old credential works, or the new one does not")
	}
}

// Each mishap strikes each call of a rotation, of its retirement and of a role's removal. Around
// every call, whatever a member would be handed must sign in.
func TestTheServedCredentialIsNeverDead(t *testing.T) {
	t.Parallel()
	for _, bad := range mishaps {
		t.Run(bad.name, func(t *testing.T) {
			t.Parallel()
			m := tenanted(t, identity(nil))
			with := func(roles ...string) intake.Order {
				return intake.Order{AllowReplace: true, Items: []intake.Item{identity(func(s *spec.Identity) { s.Roles, s.RotationOverlap = roles, "5s" })}}
			}
			for target, struck := 0, true; struck && (target == 0 || !sampling()); target++ {
				m.Proxy = nil
				m.Succeed(m.Submit(with("member", "reader")))
				calls, mayLack := 0, false
				check := func() {
					if served := m.served(); served == nil && !mayLack || served != nil && m.token(served) == "" {
						t.Errorf("with call %d struck, at call %d: %+v is served, and is dead", target, calls, served)
					}
				}
				m.Proxy = func(w http.ResponseWriter, r *http.Request) {
					defer check()
					if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/tokens") {
						if calls++; calls == target+1 {
							bad.serve(m.Portal, w, r)
							return
						}
					}
					m.Cloud.ServeHTTP(w, r)
				}
				m.Succeed(m.rotate())
				m.RunFor(10 * time.Second)
				mayLack = true
				m.Succeed(m.Submit(with("member")))
				mayLack = false
				m.RunFor(2*bad.late + time.Second)
				check()
				m.wantCredentials(1)
				struck = calls > target
			}
		})
	}
}

func TestAnOverlapEndsOnTimeWhateverHoldsTheIdentityUp(t *testing.T) {
	withQuota := identity(func(s *spec.Identity) { s.RotationOverlap, s.Quota = "1m", spec.Amounts{"volume_gb": 5} })
	for name, holdUp := range map[string]func(meddled){
		"a blocked delete": func(m meddled) {
			m.asTenant(http.MethodPost, "/network/v2.0/networks", `{"network": {}}`)
			m.Submit(deleteLab)
		},
		"a sick service": func(m meddled) {
			m.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume})
			m.Apply(withQuota)
		},
		"a cancelled change": func(m meddled) { cancel(m.t, m.Portal, m.Apply(withQuota)) },
	} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, rotating("", "1m"))
			old := m.served()
			m.Succeed(m.rotate())
			holdUp(m)
			if m.RunFor(59 * time.Second); m.token(old) == "" {
				t.Error("the old credential died within its overlap")
			}
			if m.RunFor(2 * time.Second); m.token(old) != "" || m.token(m.served()) == "" {
				t.Error("after the overlap, the old credential works or the new one does not")
			}
		})
	}
}

func TestARotationDoesNotFinishACancelledRemovalOfARole(t *testing.T) {
	m := tenanted(t, roles("member", "reader"))
	cancel(t, m.Portal, m.Submit(intake.Order{Items: []intake.Item{roles("member")}, AllowReplace: true}))
	m.refusal(models.System, intake.Order{Action: models.ActionRotate, Items: deleteLab.Items}, models.CodeInvalid, "the last change of lab is unfinished")
	m.refusal(models.System, applying(rotating("1h", "30d")), models.CodeInvalid, "rotation_overlap: must be at most 18 times")
}
