package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func deferred(name string, zones ...string) intake.Item {
	return item(name, &spec.Volume{SizeGB: 1, Binding: spec.WaitForFirstConsumer, AllowedZones: zones})
}

func consumer(zone string, volumes ...string) intake.Item {
	return server("vm", func(s *spec.Server) { s.Zone, s.Volumes = zone, volumes })
}

func (m meddled) wantPlaced(zone string) {
	m.t.Helper()
	const name, by = "data", "vm"
	r := m.Resource(name)
	has := m.Outside(http.MethodGet, "/volume/v3/{project}/volumes/"+r.Outputs["volume_id"], "")["availability_zone"]
	if r.Placement == nil || r.Placement.Zone != zone || r.Placement.Consumer != by || has != zone {
		m.t.Fatalf("%s is in %v, placed as %+v; want %s, by %s", name, has, r.Placement, zone, by)
	}
}

func TestADeferredVolumeGoesWhereItsConsumerLands(t *testing.T) {
	for name, test := range map[string]struct {
		allowed          []string
		zone, full, want string
		bootDiskGB       int
	}{
		"the server's zone":                {zone: "zone-b", want: "zone-b"},
		"wherever Nova puts it":            {full: "zone-a", want: "zone-b"},
		"the one zone allowed":             {allowed: []string{"zone-b"}, want: "zone-b"},
		"the first allowed":                {allowed: []string{"zone-b", "zone-a"}, want: "zone-b"},
		"the next, if that one is full":    {allowed: []string{"zone-b", "zone-a"}, full: "zone-b", want: "zone-a"},
		"along with the server's own disk": {allowed: []string{"zone-b"}, bootDiskGB: 2, want: "zone-b"},
	} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, network(), deferred("data", test.allowed...))
			m.RunFor(time.Minute)
			if wantResources(t, m.Portal, "data deferred, net ready"); m.Cloud.Census()["volume"] > 0 {
				t.Fatal("a deferred volume was made")
			}
			if test.full != "" {
				m.Cloud.SetZoneFull(test.full, true)
			}
			vm := consumer(test.zone, "data")
			vm.Spec.(*spec.Server).BootDiskGB = test.bootDiskGB
			if request := m.Succeed(m.Apply(vm)); request.Title() != "Create vm" || m.Resource("vm").Outputs["zone"] != test.want {
				t.Errorf("%q put the server in %s", request.Title(), m.Resource("vm").Outputs["zone"])
			}
			m.wantPlaced(test.want)

			// It outlives its consumer, and now decides for the next.
			m.Succeed(m.Delete("vm"))
			m.Cloud.SetZoneFull("zone-a", false)
			m.Cloud.SetZoneFull("zone-b", false)
			m.Succeed(m.Apply(server("next", func(s *spec.Server) { s.Volumes = []string{"data"} })))
			if m.wantPlaced(test.want); m.Resource("next").Outputs["zone"] != test.want {
				t.Errorf("the next server is in %s", m.Resource("next").Outputs["zone"])
			}
		})
	}
}

func TestPlacesThatCannotMeetAreRefused(t *testing.T) {
	m := tenanted(t, network(), deferred("a", "zone-a"), deferred("b", "zone-b"), deferred("bound"), server("other", func(s *spec.Server) {
		s.Zone, s.Volumes = "zone-b", []string{"bound"}
	}), item("fixed", &spec.Volume{SizeGB: 1, Zone: "zone-b"}))
	for words, i := range map[string]intake.Item{
		"spec.volumes[0]: a is allowed only in zone-a, and vm is in zone-b":    consumer("zone-b", "a"),
		"spec.volumes[1]: a is allowed only in zone-a, and vm is in zone-b":    consumer("", "fixed", "a"),
		"b is allowed only in zone-b, and a only in zone-a, so vm has no zone": consumer("", "a", "b"),
		"a is allowed only in zone-a, and other is in zone-b":                  server("other", func(s *spec.Server) { s.Volumes = []string{"a"} }),
		"allowed_zones: must hold zone-b, where bound is":                      deferred("bound", "zone-a"),
		`allowed_zones[0]: the cloud has no zone "zone-c"`:                     deferred("c", "zone-c"),
		"allowed_zones: goes only with binding":                                item("c", &spec.Volume{SizeGB: 1, AllowedZones: []string{"zone-a"}}),
		"zone: cannot be set when the first consumer decides":                  item("c", &spec.Volume{SizeGB: 1, Zone: "zone-a", Binding: spec.WaitForFirstConsumer}),
		`binding: "later" is neither`:                                          item("c", &spec.Volume{SizeGB: 1, Binding: "later"}),
	} {
		m.refusal(models.System, applying(i), models.CodeInvalid, words)
	}
}

func TestZonesCannotBeNarrowedPastAConsumerOnItsWay(t *testing.T) {
	m := tenanted(t, network(), deferred("data"))
	m.Apply(consumer("zone-a", "data"))
	m.refusal(models.System, applying(deferred("data", "zone-b")), models.CodeInvalid, "must hold zone-a, where its consumer vm is")
}

func TestWhatWasNeverBuiltIsNotBound(t *testing.T) {
	m := tenanted(t, network(), item("doomed", database(func(s *spec.Database) { s.Binding = spec.WaitForFirstConsumer }).Spec))
	m.Apply(using("doomed"))
	m.Settle()
	m.Succeed(m.Delete("vm"))
	wantResources(t, m.Portal, "doomed deferred, net ready")
	m.Succeed(m.Apply(item("net", &spec.Network{CIDR: "10.42.0.0/24", Routed: new(false)})))
	m.refusal(models.System, applying(using("doomed")), models.CodeInvalid, "a database needs a router")
}

// Whenever the consumer is deleted, the volume is either bound for good or was never made.
func TestAConsumerDeletedBeforePlacementLeavesNothing(t *testing.T) {
	ends := map[models.ResourceState]int{}
	for jobs := 0; ends[models.ResourceReady] < 2; jobs++ {
		m := tenanted(t, network(), deferred("data"))
		m.Apply(consumer("zone-b", "data"))
		m.WorkSome(jobs)
		m.Succeed(m.Delete("vm"))
		state := m.Resource("data").State
		if ends[state]++; state == models.ResourceReady {
			m.wantPlaced("zone-b")
		} else if state != models.ResourceDeferred || m.Cloud.Census()["volume"] > 0 {
			t.Fatalf("after %d jobs: data is %s, and the cloud holds %v", jobs, state, m.Cloud.Census())
		}
	}
	if ends[models.ResourceDeferred] < 3 {
		t.Errorf("ends = %v", ends)
	}
}

func TestAFailedConsumerPlacesNothingAndItsRetryDoes(t *testing.T) {
	m := tenanted(t, network(), deferred("data", "zone-b"))
	m.Cloud.SetZoneFull("zone-b", true)
	request := m.Apply(consumer("", "data"))
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureNoCapacity, "No valid host")
	m.Cloud.SetZoneFull("zone-b", false)
	m.Succeed(retry(t, m.Portal, request))
	m.wantPlaced("zone-b")
}

func TestARetriedDeleteSparesWhatItOnlyTookAlong(t *testing.T) {
	m := tenanted(t, network(), deferred("data"))
	mend := m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Effect: simcloud.DropReply})
	m.Apply(consumer("zone-b", "data"))
	for m.Cloud.Census()["volume"] == 0 {
		m.WorkSome(1)
	}
	mend()
	request := m.Delete("vm")
	cancel(t, m.Portal, request)
	m.Succeed(retry(t, m.Portal, request))
	m.RunFor(time.Minute)
	m.wantPlaced("zone-b")
}
