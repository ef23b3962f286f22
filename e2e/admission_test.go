package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	oneNetwork = "{name: net, kind: network, spec: {cidr: 10.42.0.0/24, routed: false}}"
	tinyServer = "{name: %s, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net}}"
)

// awaitQuota returns once the portal has read one of its project's quotas.
func (p *portal) awaitQuota(name string) {
	p.tb.Helper()
	eventually(p.tb, "the quota of "+name+" is read", func() bool {
		var clouds any
		p.api(http.MethodGet, "/clouds", "", &clouds)
		return strings.Contains(fmt.Sprint(clouds), "name:"+name+" ")
	})
}

func TestAdmission(t *testing.T) {
	withQuotas(t, func(t *testing.T, c *cloud, setQuota func(string, string, int)) {
		setQuota(simcloud.Compute, "instances", 1)
		p := startPortal(t, c)
		p.awaitQuota("servers")

		// A request bigger than the project's quota makes nothing until the quota is raised, then finishes by itself.
		big := p.apply("resources: [" + oneNetwork + ", " + fmt.Sprintf(tinyServer, "a") + ", " + fmt.Sprintf(tinyServer, "b") + "]")
		if big = p.reread(big, "Prefer: wait=2"); big.Waiting.Reason != "quota" || !strings.Contains(big.Waiting.Detail, "2 servers, and the whole quota is 1") {
			t.Fatalf("the request is %+v", big)
		}
		c.wantCensus(census{})
		setQuota(simcloud.Compute, "instances", 20)
		p.succeed(big)

		// Fifty racing requests against a limit of ten servers leave exactly ten.
		p.api(http.MethodPatch, "/teams/default", "limits: {servers: 10}", nil)
		statuses, counts := make([]int, 50), map[int]int{}
		var racers sync.WaitGroup
		for i := range statuses {
			racers.Go(func() { statuses[i] = p.statusOfApply(fmt.Sprintf(tinyServer, fmt.Sprint("racer-", i))) })
		}
		racers.Wait()
		for _, status := range statuses {
			counts[status]++
		}
		if counts[http.StatusAccepted] != 8 || counts[http.StatusConflict] != 42 {
			t.Errorf("beside two servers, the answers are %v", counts)
		}
		var requests struct{ Items []request }
		p.api(http.MethodGet, "/teams/default/requests", "", &requests)
		for _, r := range requests.Items {
			p.succeed(r)
		}
		if servers := c.list("compute", "/servers", "servers"); len(servers) != 10 {
			t.Errorf("the cloud has %d servers", len(servers))
		}
		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}

func (p *portal) statusOfApply(yaml string) int {
	r, err := http.NewRequestWithContext(p.tb.Context(), http.MethodPost, p.url+"/api/v1/teams/default/requests", strings.NewReader(yaml))
	if err != nil {
		return 0
	}
	r.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/yaml"}}
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0
	}
	defer answer.Body.Close()
	return answer.StatusCode
}
