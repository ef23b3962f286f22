package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

const horizon = "http://127.0.0.1:8099"

// BenchmarkAListAgainstHorizon times the last byte of each portal's list of the same 20 servers on
// the lab. The two take turns, signed in and warm, and both compress.
func BenchmarkAListAgainstHorizon(b *testing.B) {
	const servers, warmUps, turns = 20, 6, 21
	c := lab(b)
	probe, err := new(net.Dialer).DialContext(b.Context(), "tcp", strings.TrimPrefix(horizon, "http://"))
	if err != nil {
		b.Skip("needs Horizon: run `e2e/lab/lab up horizon`")
	}
	must(b, probe.Close())
	c.admin.call(http.MethodPut, "compute", "/os-quota-sets/"+c.project, object{"quota_set": object{"instances": servers}}, nil)
	p := startPortal(b, c, "--rate-limit", "0")
	file := []string{"- {name: net, kind: network, spec: {cidr: 10.0.0.0/24}}"}
	for i := range servers {
		file = append(file, fmt.Sprintf("- {name: vm-%02d, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net}}", i))
	}
	defer func() { p.succeed(p.deleteAll()) }()
	p.succeed(p.apply(strings.Join(file, "\n")))

	load := func(client *http.Client, address string) time.Duration {
		began := time.Now()
		_, page := exchange(b, client, http.MethodGet, address, nil, "")
		took := time.Since(began)
		for i := range servers {
			if !strings.Contains(page, fmt.Sprintf("vm-%02d", i)) {
				b.Fatalf("%s lacks server %d", address, i)
			}
		}
		return took
	}
	atHorizon, atSlipway := signedInToHorizon(b, c), signedIn(b, p)
	var theirs, ours []time.Duration
	for b.Loop() {
		for range warmUps + turns {
			theirs = append(theirs, load(atHorizon, horizon+"/project/instances/"))
			ours = append(ours, load(atSlipway, p.url+"/teams/default/resources?kind=server"))
		}
	}
	reportRatio(b, "ms", "horizon", percentile(theirs[warmUps:], 50), "slipway", percentile(ours[warmUps:], 50))
}

func signedInToHorizon(tb testing.TB, c *cloud) *http.Client {
	tb.Helper()
	client, form := withCookies(tb), url.Values{"username": {c.user}, "password": {c.password}}
	hidden := regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	_, page := exchange(tb, client, http.MethodGet, horizon+"/auth/login/", nil, "")
	for _, field := range hidden.FindAllStringSubmatch(page, -1) {
		form.Set(field[1], field[2])
	}
	postForm(tb, client, horizon+"/auth/login/", form)
	return client
}
