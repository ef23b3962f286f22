package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func deferredDatabase(zones ...string) intake.Item {
	return database(func(s *spec.Database) { s.Binding, s.AllowedZones = spec.WaitForFirstConsumer, zones })
}

func deferredBucket(regions ...string) intake.Item {
	return bucket(spec.Bucket{Binding: spec.WaitForFirstConsumer, AllowedRegions: regions})
}

func TestACredentialPlacesWhatIsDeferred(t *testing.T) {
	sql, key := credential("app", "db"), credential("app", "files")
	vm := server("vm", func(s *spec.Server) { s.Zone, s.Uses = "zone-a", []string{"db", "files"} })
	both := []intake.Item{deferredDatabase("zone-b", "zone-a"), deferredBucket("RegionTwo", "RegionOne")}
	for name, test := range map[string]struct {
		around []intake.Item
		// orders are all accepted before any work is done.
		orders            [][]intake.Item
		target, place, by string
	}{
		"in the first zone":              {both, [][]intake.Item{{sql}}, "db", "zone-b", "app"},
		"in the first region":            {both, [][]intake.Item{{key}}, "files", "RegionTwo", "app"},
		"where the cloud likes":          {nil, [][]intake.Item{{deferredDatabase(), sql}}, "db", "zone-a", "app"},
		"in the resource's region":       {nil, [][]intake.Item{{deferredBucket(), key}}, "files", "RegionOne", "app"},
		"ahead of a server on its way":   {both, [][]intake.Item{{vm}, {sql}}, "db", "zone-b", "app"},
		"ahead of a server that follows": {both, [][]intake.Item{{key}, {vm}}, "files", "RegionTwo", "app"},
		"unless a server comes with it":  {both, [][]intake.Item{{sql, vm}}, "db", "zone-a", "vm"},
		"whose region the key follows":   {both, [][]intake.Item{{key, vm}}, "files", "RegionOne", "vm"},
	} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, append([]intake.Item{network()}, test.around...)...)
			var requests []*models.Request
			for _, items := range test.orders {
				requests = append(requests, m.Apply(items...))
			}
			for _, request := range requests {
				m.Succeed(request)
			}
			r := m.Resource(test.target)
			if place := r.Outputs["zone"] + r.Outputs["region"]; place != test.place || r.Placement.Consumer != test.by {
				t.Errorf("it is in %s, placed as %+v", place, r.Placement)
			}
			if made := m.Cloud.Census(); made["container"] > 1 || made["database_instance"] > 1 {
				t.Errorf("the cloud holds %v", made)
			}
			m.wantOpens(true, m.credentials("app"))
		})
	}
}

func TestThePlanOfACredentialListsWhatItWouldHaveBuilt(t *testing.T) {
	m := tenanted(t, network(), deferredDatabase())
	plan, err := m.Intake.DryRun(t.Context(), models.System, models.DefaultTeam, applying(credential("app", "db")))
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, intake.PlannedResource{Name: "db", Kind: spec.KindDatabase, Change: models.VerbCreate, Objects: []intake.PlannedObject{
		{Key: "database", Type: "database_instance", Label: "database", Change: models.VerbCreate},
	}}, plan.Resources[1])
}

// Whenever the credential is deleted, its target is either bound for good or leaves no trace.
func TestACredentialDeletedBeforePlacementLeavesNothing(t *testing.T) {
	for counted, target := range map[string]intake.Item{"database_instance": deferredDatabase("zone-b"), "container": deferredBucket("RegionTwo")} {
		m := tenanted(t, network(), target)
		for jobs := 0; m.Resource(target.Name).Placement == nil; jobs++ {
			m.Apply(credential("app", target.Name))
			m.WorkSome(jobs)
			placed := m.Resource(target.Name).Placement != nil
			m.Succeed(m.Delete("app"))
			m.RunFor(time.Second)
			state, made := m.Resource(target.Name).State, m.Cloud.Census()
			if placed != (state == models.ResourceReady) || placed != (made[counted] == 1) || made["container_key"]+made["database_user"] > 0 {
				t.Fatalf("after %d jobs, placed = %t: %s is %s, and the cloud holds %v", jobs, placed, target.Name, state, made)
			}
		}
	}
}
