package telemetry

import (
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

var endings = []models.RequestState{models.RequestSucceeded, models.RequestFailed, models.RequestCancelled}

// metrics counts what this process does, so replicas' figures add up. No label's value is of a user's choosing.
type metrics struct {
	handler          http.Handler
	accepted         prometheus.Counter
	ended, calls     *prometheus.CounterVec
	toReady, callFor *prometheus.HistogramVec
}

func newMetrics(store *models.Store, options Options) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		&standings{store: store, monitor: options.Monitor, log: options.Log})
	add := promauto.With(registry)
	add.NewGauge(prometheus.GaugeOpts{
		Name: "slipway_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": options.Version},
	}).Set(1)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "slipway_sockets", Help: "WebSockets that are open to this process."},
		func() float64 { return float64(options.Sockets()) })
	m := &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorLog: slog.NewLogLogger(options.Log.Handler(), slog.LevelError)}),
		accepted: add.NewCounter(prometheus.CounterOpts{Name: "slipway_requests_accepted_total", Help: "Requests that this process has accepted."}),
		ended: add.NewCounterVec(prometheus.CounterOpts{
			Name: "slipway_requests_ended_total", Help: "Requests that this process has ended.",
		}, []string{"state"}),
		toReady: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "slipway_time_to_ready_seconds", Help: "Time from the admission to the success of an apply that changed something.",
			Buckets: []float64{1, 2.5, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 3600},
		}, []string{"kind"}),
		calls: add.NewCounterVec(prometheus.CounterOpts{
			Name: "slipway_cloud_calls_total", Help: "Calls that this process has made to a cloud.",
		}, []string{"cloud", "service", "outcome"}),
		callFor: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "slipway_cloud_call_duration_seconds", Help: "Time that calls to a cloud took, whatever their outcome.",
			Buckets: []float64{.025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60},
		}, []string{"cloud", "service"}),
	}
	for _, state := range endings {
		m.ended.WithLabelValues(string(state)) // from 0, or increase() would miss the first
	}
	return m
}

func (m *metrics) end(request *models.Request) {
	m.ended.WithLabelValues(string(request.State)).Inc()
	if request.Action != models.ActionApply || request.State != models.RequestSucceeded {
		return
	}
	var kind string
	for _, change := range request.Changes {
		switch {
		case change.Along || change.Verb == models.VerbNone:
		case kind == "" || kind == string(change.Kind):
			kind = string(change.Kind)
		default:
			kind = "mixed"
		}
	}
	if took := request.FinishedAt.Sub(request.StartedAt()); kind != "" && took > 0 {
		m.toReady.WithLabelValues(kind).Observe(took.Seconds())
	}
}

func (m *metrics) call(call infra.Exchange) {
	m.calls.WithLabelValues(call.Cloud, string(call.Service), call.Outcome).Inc()
	m.callFor.WithLabelValues(call.Cloud, string(call.Service)).Observe(call.Ended.Sub(call.Begun).Seconds())
}
