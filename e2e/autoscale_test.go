package e2e

import (
	"net/http"
	"strings"
	"testing"
)

// The lab carries no traffic, so all that it can show is that its statistics are read, and are taken as missing.
func TestAutoscalingReadsTheLabsStatistics(t *testing.T) {
	t.Parallel()
	c := lab(t, "load-balancer_member")
	p := startPortal(t, c)
	t.Cleanup(func() { p.succeed(p.deleteAll()) })
	p.succeed(p.apply(`resources:
  - {name: net, kind: network, spec: {cidr: 10.0.0.0/24, routed: false}}
  - {name: www, kind: endpoint, spec: {targets: [fleet], port: 80}}
  - name: fleet
    kind: pool
    spec:
      server: {flavor: m1.small, image: debian-12, network: net}
      autoscale: {min: 1, max: 2, connections_per_server: 10}
`))
	var load struct{ Items []struct{ Problem string } }
	eventually(t, "its load has been read", func() bool {
		p.api(http.MethodGet, "/teams/default/resources/fleet/load", "", &load)
		return len(load.Items) > 0
	})
	if problem := load.Items[0].Problem; !strings.HasPrefix(problem, "Octavia has counted no connection") {
		t.Errorf("the reading says %q", problem)
	}
}
