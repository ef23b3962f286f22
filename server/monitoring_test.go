package server

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/telemetry"
)

const metricsToken = "the-metrics-token-of-the-tests"

var (
	observedNetwork = intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}
	observedServer  = intake.Item{Name: "web", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}
)

func withToken(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

func observePortal(t *testing.T, portal *jobstest.Portal, traces *telemetry.Traces) *testPortal {
	t.Helper()
	p := servePortal(t, portal, &Settings{MonitoringSettings: MonitoringSettings{MetricsToken: metricsToken, traces: traces}})
	p.Restart() // so that its loop has the observer too
	return p
}

// mustScrape fails unless each pattern matches a whole line, less "slipway_".
func (p *testPortal) mustScrape(t *testing.T, patterns ...string) string {
	t.Helper()
	got := p.exchange(t, p.request(t, "GET /metrics", "", withToken(metricsToken)))
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^slipway_` + pattern + `$`).MatchString(got.body) {
			t.Errorf("got %d, and no %s in\n%s", got.status, pattern, strings.Join(regexp.MustCompile(`(?m)^slipway.*[^0]\n`).FindAllString(got.body, -1), ""))
		}
	}
	return got.body
}

func TestMetricsFollowRequestsAndCalls(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := observePortal(t, jobstest.On(t, store), nil)
		p.Drain()
		p.Succeed(p.Apply(observedNetwork, observedServer))
		p.Proxy = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
		p.Apply(intake.Item{Name: "disk", Spec: &spec.Volume{SizeGB: 1}})
		p.RunFor(2 * time.Minute)
		p.Submit(intake.Order{Action: infra.Reboot, Items: []intake.Item{{Name: "web"}}})
		p.Drain()
		p.Apply(intake.Item{Name: "other-disk", Spec: &spec.Volume{SizeGB: 1}})
		p.Apply(intake.Item{Name: "over-quota", Spec: &spec.Volume{SizeGB: 10_000}})
		socket, reply, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(p.URL, "http")+"/api/v1/events?after=0", withToken(adminToken))
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		defer socket.Close()
		if _, _, err := socket.ReadMessage(); err != nil {
			t.Fatal(err)
		}

		scraped := p.mustScrape(t, `database_up 1`, `sockets 1`, `stuck_requests 1`, `cloud_signed_in{cloud="simcloud"} 1`,
			`requests{reason="backoff",state="running"} 2`, `requests{reason="none",state="queued"} 1`, `requests{reason="quota",state="queued"} 1`,
			`oldest_request_age_seconds{reason="backoff",state="running"} 120(\.\d+)?`,
			`requests_accepted_total 5`, `requests_ended_total{state="succeeded"} 1`, `time_to_ready_seconds_count{kind="mixed"} 1`,
			`cloud_calls_total{cloud="simcloud",outcome="ok",service="network"} \d+`,
			`cloud_calls_total{cloud="simcloud",outcome="unavailable",service="volume"} \d+`)
		for _, file := range []string{"alerts.yaml", "monitoring.md"} {
			text, err := os.ReadFile("../docs/" + file)
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range regexp.MustCompile(`slipway_\w+`).FindAllString(string(text), -1) {
				if !regexp.MustCompile(`\b` + name + `\b`).MatchString(scraped) {
					t.Errorf("docs/%s names %s, which is no metric", file, name)
				}
			}
		}

		// Another replica has done nothing, and knows all the same what waits.
		observePortal(t, p.Portal, nil).mustScrape(t, `requests{reason="backoff",state="running"} 2`, `requests_accepted_total 0`, `sockets 0`)
	})
}

func TestTheMetricsTokenOpensOnlyMetricsAndNeedsNoDatabase(t *testing.T) {
	p := observePortal(t, jobstest.New(t), nil)
	if got := p.exchange(t, p.request(t, "GET /api/v1/teams", "", withToken(metricsToken))); got.status != http.StatusUnauthorized {
		t.Errorf("the API answered %d", got.status)
	}
	if _, err := p.Pool().ExecContext(t.Context(), "ALTER TABLE requests RENAME TO elsewhere"); err != nil {
		t.Fatal(err)
	}
	if scraped := p.mustScrape(t, `database_up 0`, `sockets 0`); strings.Contains(scraped, "slipway_requests{") {
		t.Error("it counts requests that it cannot read")
	}
}

func TestTheLogTiesARequestToOpenStacks(t *testing.T) {
	p := jobstest.New(t)
	var logged bytes.Buffer
	p.Observe(telemetry.New(p.Store.Store, telemetry.Options{Log: (&MonitoringSettings{LogFormat: "json", LogLevel: "info"}).logger(&logged)}))
	p.Restart()
	request := p.Succeed(p.Apply(observedNetwork))
	counts := map[string]int{}
	for text := range strings.Lines(logged.String()) {
		var line struct {
			Msg, Request, Method string
			CloudRequest         string `json:"cloud_request"`
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil || line.Request != request.ID ||
			line.Msg == "cloud called" && (!strings.HasPrefix(line.CloudRequest, "req-") || line.Method == http.MethodGet) {
			t.Errorf("got %s (%v)", text, err)
		}
		counts[line.Msg]++
	}
	if len(counts) != 2 || counts["cloud called"] < 2 || counts["request ended"] != 1 {
		t.Errorf("got %v", counts)
	}
}

// collectSpans starts a collector, and points the OTEL_* variables at it.
func collectSpans(t *testing.T) (spans map[string]*otlp.Span) {
	t.Helper()
	var mu sync.Mutex
	spans = map[string]*otlp.Span{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var data otlp.TracesData
		unpacked, err := gzip.NewReader(r.Body)
		if err != nil || r.URL.Path != "/otlp/v1/traces" || r.Header.Get("Api-Key") != "a b" {
			t.Errorf("got %s with %v (%v)", r.URL, r.Header, err)
			return
		}
		if body, _ := io.ReadAll(unpacked); proto.Unmarshal(body, &data) != nil {
			t.Errorf("got %q", body)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		for _, span := range data.ResourceSpans[0].ScopeSpans[0].Spans {
			spans[hex.EncodeToString(span.SpanId)] = span
		}
	}))
	t.Cleanup(collector.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL+"/otlp")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "api-key=a%20b")
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_COMPRESSION", "gzip")
	return spans
}

func TestATraceRunsFromTheCallerToTheCloudAcrossARestart(t *testing.T) {
	const traceID, callerID = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		spans, portal := collectSpans(t), jobstest.On(t, store)
		portal.Drain()
		start := func() (*testPortal, *telemetry.Traces) {
			traces, err := telemetry.OpenTraces(t.Context(), "test", slog.New(slog.DiscardHandler))
			if err != nil {
				t.Fatal(err)
			}
			return observePortal(t, portal, traces), traces
		}
		p, traces := start()
		for traceparent, body := range map[string]string{
			"00-" + traceID + "-" + callerID + "-01": `{"resources": [{"name": "net", "kind": "network", "spec": {"cidr": "10.0.0.0/24"}},
				{"name": "web", "kind": "server", "spec": {"flavor": "m1.small", "image": "debian-12", "network": "net"}}]}`,
			"00-" + strings.Repeat("a", 32) + "-" + callerID + "-00": `{"resources": [{"name": "unsampled", "kind": "volume", "spec": {"size_gb": 1}}]}`,
		} {
			r := p.request(t, "POST /api/v1/teams/default/requests", body, withToken(adminToken))
			r.Header.Set("Traceparent", traceparent)
			if got := p.exchange(t, r); got.status != http.StatusAccepted {
				t.Fatal(got.text())
			}
		}
		p.WorkSome(3)
		traces.Close()
		p, traces = start()
		p.Settle()
		traces.Close()

		paths := map[string]bool{}
		for _, span := range spans {
			path := span.Name
			for spans[hex.EncodeToString(span.ParentSpanId)] != nil {
				span = spans[hex.EncodeToString(span.ParentSpanId)]
				path = span.Name + " > " + path
			}
			if paths[path] = true; hex.EncodeToString(span.TraceId) != traceID || hex.EncodeToString(span.ParentSpanId) != callerID {
				t.Errorf("%s is not under the caller's span", path)
			}
		}
		for _, want := range []string{"create network > POST network", "create server > POST compute", "GET compute", "request apply"} {
			if !paths["accept apply > "+want] {
				t.Errorf("no %s among %v", want, paths)
			}
		}
	})
}

func TestTracesAreOffOrRefusedAsTheVariablesSay(t *testing.T) {
	const on = "OTEL_EXPORTER_OTLP_ENDPOINT=http://collector.test "
	for variables, want := range map[string]string{
		"":                                 "",
		on + "OTEL_SDK_DISABLED=true":      "",
		on + "OTEL_TRACES_EXPORTER=none":   "",
		on + "OTEL_TRACES_EXPORTER=zipkin": "OTEL_TRACES_EXPORTER: must be otlp or none",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=collector.test:4318": "TRACES_ENDPOINT: must be an address",
		on + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc":                  "PROTOCOL: must be http/protobuf",
		on + "OTEL_EXPORTER_OTLP_TIMEOUT=10s":                    "TIMEOUT: must be a number",
		on + "OTEL_EXPORTER_OTLP_HEADERS=hunter2":                "HEADERS: must be pairs",
		on + "OTEL_EXPORTER_OTLP_CERTIFICATE=monitoring.go":      "holds no PEM certificate",
	} {
		t.Run(variables, func(t *testing.T) {
			for pair := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			traces, err := telemetry.OpenTraces(t.Context(), "test", nil)
			if traces != nil || (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2")) {
				t.Errorf("got %v, %v; want %q", traces, err, want)
			}
		})
	}
}
