package jobs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

// takeVLANs makes someone else's networks on all the range but the VLANs named, and returns their IDs.
func (m meddled) takeVLANs(but ...int) map[int]string {
	taken := map[int]string{}
	for vlan := jobstest.VLANs.First; vlan <= jobstest.VLANs.Last; vlan++ {
		if !slices.Contains(but, vlan) {
			taken[vlan] = m.byHand(http.MethodPost, "/network/v2.0/networks", fmt.Sprintf(
				`{"network": {"provider:network_type": "vlan", "provider:physical_network": "physnet1", "provider:segmentation_id": %d}}`, vlan))
		}
	}
	return taken
}

func (m meddled) wantVLAN(name, vlan string) {
	m.t.Helper()
	has := m.Outside(http.MethodGet, "/network/v2.0/networks/"+m.Resource(name).Outputs["network_id"], "")["provider:segmentation_id"]
	if said := m.Resource(name).Outputs["vlan"]; said != vlan || fmt.Sprint(has) != vlan {
		m.t.Fatalf("%s says VLAN %s and has %v, want %s", name, said, has, vlan)
	}
}

func TestVLANsOfOthersAreSkippedAndAFullRangeIsAWait(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		taken, from := m.takeVLANs(120), len(m.Cloud.Calls())
		m.Succeed(m.Apply(physical("one")))
		if m.wantVLAN("one", "120"); strings.Count(strings.Join(changes(m.Portal, from), ","), "POST networks") != 2 {
			t.Errorf("calls = %q, want one refusal to tell of all that is taken", changes(m.Portal, from))
		}
		request := m.Apply(physical("two"))
		m.RunFor(3 * time.Minute)
		wantWait(t, m.Reread(request), models.ReasonQuota, "every VLAN of physnet1:100-124 is taken")
		m.byHand(http.MethodDelete, "/network/v2.0/networks/"+taken[111], "")
		m.Succeed(request)
		m.wantVLAN("two", "111")
	})
}

func TestAVLANIsFreedOnlyOnceItsNetworkIsGone(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.Succeed(m.Apply(physical("going"), physical("kept")))
	first := m.Resource("going").Outputs["vlan"]
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "kept"}}, Keep: true}))
	mend := m.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete, Effect: simcloud.FailAfter})
	request := m.Delete("going")
	m.Drain()
	m.Apply(physical("meanwhile"))
	m.Drain()
	m.wantVLAN("meanwhile", "102")
	mend()
	m.Succeed(request)
	m.Succeed(m.Apply(physical("afterwards")))
	m.wantVLAN("afterwards", first)
}
