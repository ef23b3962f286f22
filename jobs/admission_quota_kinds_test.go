package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestARequestWaitsWholeForTheQuotasOfEveryService(t *testing.T) {
	t.Parallel()
	type items = []intake.Item
	named := func(name string, item intake.Item) intake.Item {
		item.Name = name
		return item
	}
	keyed := func(s *spec.Server) { s.SSHKey = publicKey }
	for name, c := range map[string]struct {
		service, quota string
		// The quota is one short of what the two come to.
		limit     int
		has, asks items
		needs     string
	}{
		"key pairs": {simcloud.Compute, "key_pairs", 2, items{network(), server("vm", keyed)},
			items{server("next", keyed), pool(1, func(s *spec.Pool) { keyed(&s.Server) })}, "2 key pairs, and the quota of 2 has 1 left"},
		"spreads": {simcloud.Compute, "server_groups", 1, items{item("first", &spec.Spread{})},
			items{item("next", &spec.Spread{}), identity(nil)}, "1 server group, and"},
		"snapshots": {simcloud.Volume, "snapshots", 2, items{volume("data", 1), snapshot("first", "data")},
			items{snapshot("a", "data"), snapshot("b", "data")}, "2 volume snapshots, and"},
		"a disk's way to an image": {simcloud.Volume, "gigabytes", 5, items{network(), server("vm", onVolume)},
			items{snapshot("golden", "vm")}, "4 GB of volumes, and"},
		"balancers": {simcloud.LoadBalancer, "load_balancer", 1, items{network(), server("vm", nil), endpoint(nil)},
			items{named("next", endpoint(nil))}, "1 load balancer, and"},
		"databases": {simcloud.Database, "instances", 1, items{network(), database(nil)},
			items{named("next", database(nil))}, "1 database, and"},
		"a larger database": {simcloud.Database, "volumes", 2, items{network(), database(nil)},
			items{sized(3)}, "2 GB of databases, and"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := tenanted(t, c.has...)
			m.SetKnownQuota(c.service, c.quota, c.limit)
			from := len(m.Cloud.Calls())
			request := m.Apply(c.asks...)
			m.RunFor(10 * time.Second)
			m.wantHeld(request, models.ReasonQuota, "it needs "+c.needs)
			wantEqual(t, []string(nil), changes(m.Portal, from))
			m.Cloud.SetQuota(c.service, c.quota, c.limit+1)
			m.Succeed(request)
		})
	}
}
