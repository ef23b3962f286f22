package jobs_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func lived(edit func(*spec.Server)) intake.Item {
	return server("vm", func(s *spec.Server) {
		if s.Volumes, s.PublicIP = []string{"data"}, true; edit != nil {
			edit(s)
		}
	})
}

func sizedAs(flavor string) intake.Item { return lived(func(s *spec.Server) { s.Flavor = flavor }) }

func withServer(t *testing.T) meddled {
	t.Helper()
	return tenanted(t, network(), volume("data", 1), lived(nil))
}

func acting(action models.Action, names ...string) intake.Order {
	order := intake.Order{Action: action}
	for _, name := range names {
		order.Items = append(order.Items, intake.Item{Name: name})
	}
	return order
}

func (m meddled) act(action models.Action) *models.Request { return m.Submit(acting(action, "vm")) }

// nova tells the server's status and size, and then its log, oldest first, without its making.
func (m meddled) nova() string {
	var reply struct {
		Server struct {
			Status string
			Flavor struct {
				Name string `json:"original_name"`
			}
		}
		InstanceActions []struct{ Action string }
	}
	path := "/compute/v2.1/servers/" + m.id("vm/server")
	m.OutsideInto(path, &reply)
	m.OutsideInto(path+"/os-instance-actions", &reply)
	var log string
	for _, entry := range reply.InstanceActions {
		if entry.Action != "create" && !strings.HasSuffix(entry.Action, "_volume") {
			log = " " + entry.Action + log
		}
	}
	return reply.Server.Status + " " + reply.Server.Flavor.Name + ":" + log
}

func (m meddled) actByHand(body string) {
	m.Outside(http.MethodPost, "/compute/v2.1/servers/"+m.id("vm/server")+"/action", body)
	m.Clock.Step(10 * time.Second)
}

func TestPowerGoesFromAnyStateToAnyOther(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	before := m.Resource("vm").Outputs
	for _, step := range [][2]string{
		{"stop", "stopped"}, {"stop", "stopped"}, {"shelve", "shelved"}, {"stop", "stopped"}, {"start", "running"}, {"shelve", "shelved"}, {"unshelve", "running"},
	} {
		m.Succeed(m.act(models.Action(step[0])))
		wantEqual(t, step[1], m.Resource("vm").Outputs["power"])
		wantEqual(t, []string(nil), m.sweep())
		wantAllReady(t, m.Portal)
	}
	wantEqual(t, "ACTIVE m1.small: stop shelve unshelve stop start shelve unshelve", m.nova())
	wantEqual(t, before, m.Resource("vm").Outputs)
}

func TestAShelvedServerGivesUpVolumesAndTakesNone(t *testing.T) {
	t.Parallel()
	shelved := func(volumes ...string) intake.Item {
		return lived(func(s *spec.Server) { s.Power, s.Volumes = spec.Shelved, volumes })
	}
	m := tenanted(t, network(), volume("data", 1), shelved())
	wantEqual(t, "SHELVED_OFFLOADED m1.small: shelve", m.nova())
	m.refusal(models.System, applying(shelved("data")), models.CodeInvalid, "spec.power: a shelved server cannot take a volume")
	m.Succeed(m.Apply(lived(nil)))
	m.Succeed(m.Apply(shelved("data")))
	m.Succeed(m.Apply(shelved()))
	m.Succeed(m.Delete("data"))
	wantEqual(t, []string(nil), audit(t, m.Portal, nil))
}

func TestAResizeIsInPlaceAndConfirmsItself(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	before := m.Resource("vm").Outputs
	wantEqual(t, "update vm", verbs(m.Succeed(m.Apply(sizedAs("m1.medium")))))
	wantEqual(t, "ACTIVE m1.medium: resize confirmResize", m.nova())
	wantEqual(t, before, m.Resource("vm").Outputs)
	m.Succeed(m.act(models.ActionShelve))
	m.Succeed(m.Apply(lived(func(s *spec.Server) { s.Flavor, s.Power = "m1.large", spec.Shelved })))
	wantEqual(t, "SHELVED_OFFLOADED m1.large: resize confirmResize shelve unshelve resize confirmResize shelve", m.nova())
	m.refusal(models.System, applying(sizedAs("m1.small")), models.CodeDestructiveChange, "the server vm would be replaced")
}

func TestAServerIsUnshelvedWhereItsVolumesCanAttach(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	m.Succeed(m.act(models.ActionShelve))
	var sent []string
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/action") {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			sent = append(sent, r.Header.Get("OpenStack-API-Version")+" "+string(bytes.TrimSpace(body)))
			if len(sent) == 1 {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusConflict)
				_, _ = io.WriteString(w, `{"conflictingRequest": {"code": 409, "message": "The zones do not match."}}`)
				return
			}
		}
		m.Cloud.ServeHTTP(w, r)
	}
	m.Succeed(m.act(models.ActionStart))
	// Its last zone, then its volume's, for which the simulated Nova is too old, and then any.
	told := `compute 2.77 {"unshelve":{"availability_zone":"` + m.Resource("data").Outputs["zone"] + `"}}`
	wantEqual(t, sent, []string{told, told, `compute 2.60 {"unshelve":null}`})
}

func TestAServerThatAResizeHasMovedFromItsVolumesZoneCanStillBeChanged(t *testing.T) {
	t.Parallel()
	medium := func(volumes ...string) intake.Item {
		return lived(func(s *spec.Server) { s.Flavor, s.Volumes = "m1.medium", volumes })
	}
	m := tenanted(t, network(), lived(func(s *spec.Server) { s.Volumes = nil }))
	left := m.Resource("vm").Outputs["zone"]
	m.Succeed(m.Apply(volume("data", 1), volume("spare", 1), lived(func(s *spec.Server) { s.Volumes = []string{"data", "spare"} })))
	m.Cloud.SetZoneFull(left, true)
	m.Succeed(m.Apply(medium("data")))
	if zone := m.Resource("vm").Outputs["zone"]; zone == left {
		t.Fatalf("it is still in %s", zone)
	}
	m.Succeed(m.act(models.ActionShelve))
	m.Succeed(m.act(models.ActionStart))
	m.Succeed(m.Apply(volume("more", 1), medium("data", "more")))
	wantEqual(t, m.Resource("vm").Outputs["zone"], m.Resource("more").Outputs["zone"])
	m.refusal(models.System, applying(medium("data", "spare")), models.CodeInvalid, "attaches only in its own zone")
}

func TestAResizeThatFindsNoHostFailsOnceAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	request := m.Submit(intake.Order{Items: []intake.Item{sizedAs("unplaceable")}, RollBack: true})
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureNoCapacity, "it is still m1.small, running")
	wantEqual(t, "ACTIVE m1.small: resize", m.nova())
	wantAllReady(t, m.Portal)
}

func TestAResizeIsNeverLeftUnconfirmed(t *testing.T) {
	t.Parallel()
	for want, interrupt := range map[string]func(meddled, *models.Request){
		"ACTIVE m1.medium: resize confirmResize": func(m meddled, r *models.Request) { cancel(t, m.Portal, r) },
		"ACTIVE m1.small: resize revertResize":   func(m meddled, _ *models.Request) { m.Apply(lived(nil)) },
	} {
		m := withServer(t)
		request := m.Apply(sizedAs("m1.medium"))
		m.RunFor(2 * time.Second)
		interrupt(m, request)
		m.RunFor(time.Minute)
		wantEqual(t, want, m.nova())
	}
}

func TestAResizeWaitsForQuota(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	m.Cloud.SetQuota(simcloud.Compute, "cores", 1)
	request := m.Apply(sizedAs("m1.medium"))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonQuota, "cores")
	m.Cloud.SetQuota(simcloud.Compute, "cores", 2)
	m.Succeed(request)
}

func TestWhatIsDoneOutsideIsShownAndNotUndone(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	m.Succeed(m.act("reboot"))
	m.RunFor(time.Minute)
	m.actByHand(`{"resize": {"flavorRef": "` + m.flavorID("m1.medium") + `"}}`)
	m.actByHand(`{"confirmResize": null}`)
	m.actByHand(`{"os-stop": null}`)
	wantEqual(t, []string(nil), m.sweep())
	wantEqual(t, "stopped", m.Resource("vm").Outputs["power"])
	wantAllReady(t, m.Portal)
	log, err := m.Read(t.Context()).ActionLog(m.object("vm/server").ID)
	var outside []string
	for _, entry := range log {
		if entry.Outside {
			outside = append(outside, entry.Name)
		}
	}
	wantEqual(t, []any{nil, 6, []string{"stop", "confirmResize", "resize"}}, []any{err, len(log), outside})
	m.Succeed(m.act(models.ActionStart))
	wantEqual(t, "ACTIVE m1.medium: reboot resize confirmResize stop start", m.nova())
}

func (m meddled) flavorID(name string) string {
	clouds, err := m.Read(m.t.Context()).Clouds()
	if err != nil {
		m.t.Fatal(err)
	}
	flavor, _ := clouds.Named(jobstest.CloudName).Inventory("").Flavor(name)
	return flavor.ID
}

func TestARebuildKeepsAddressesAndDataVolumes(t *testing.T) {
	t.Parallel()
	for _, bootDisk := range []int{0, 5} {
		m := tenanted(t, network(), volume("data", 1), lived(func(s *spec.Server) { s.BootDiskGB = bootDisk }))
		for _, image := range []string{"", "ubuntu-24.04"} {
			before, data, from := m.Resource("vm").Outputs, m.id("data/volume"), len(m.Cloud.Calls())
			rebuild := acting(models.ActionRebuild, "vm")
			rebuild.Image = image
			m.refusal(models.System, rebuild, models.CodeDestructiveChange, "the server vm would be replaced")
			rebuild.AllowReplace = true
			wantEqual(t, "Rebuild vm", m.Succeed(m.Submit(rebuild)).Title())
			after := m.Resource("vm").Outputs
			wantEqual(t, []any{before["private_ip"], before["public_ip"], data}, []any{after["private_ip"], after["public_ip"], m.id("data/volume")})
			wantEqual(t, []bool{true, bootDisk > 0}, []bool{after["server_id"] != before["server_id"], slices.Contains(changes(m.Portal, from), "DELETE volumes")})
		}
		wantEqual(t, "ubuntu-24.04", m.Resource("vm").Spec.(*spec.Server).Image)
		wantEqual(t, []string(nil), audit(t, m.Portal, nil))
	}
}

func TestAWorkstationThatIsStoppedStaysSoThroughAChange(t *testing.T) {
	t.Parallel()
	m := tenanted(t, desk(nil), network(), pool(1, nil))
	m.Succeed(m.Submit(acting(models.ActionStop, "desk-server")))
	wantEqual(t, "update desk, update desk-data", verbs(m.Succeed(m.Apply(desk(spec.Values{"data_gb": 11})))))
	wantEqual(t, "stopped", m.Resource("desk-server").Outputs["power"])
	m.refusal(models.System, acting(models.ActionStop, m.Resource("fleet").Outputs["servers"]), models.CodeConflict, "belongs to fleet")
	m.refusal(models.System, acting(models.ActionStop, "net"), models.CodeInvalid, "net is a network, which has nothing to stop")
}
