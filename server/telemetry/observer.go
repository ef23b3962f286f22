// Package telemetry turns the portal's work into log lines, Prometheus metrics and OpenTelemetry traces.
package telemetry

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Options are what an Observer reports on, and to.
type Options struct {
	Monitor models.Monitor
	Sockets func() int
	Version string
	Log     *slog.Logger
	// Traces is nil if there are to be none.
	Traces *Traces
}

// Observer is the models.Observer of a portal that serves.
type Observer struct {
	log     *slog.Logger
	metrics *metrics
	traces  *Traces
	store   *models.Store
}

// New returns an Observer of the store.
func New(store *models.Store, options Options) *Observer {
	return &Observer{log: options.Log, metrics: newMetrics(store, options), traces: options.Traces, store: store}
}

// Metrics serves a scrape. The caller authorizes.
func (o *Observer) Metrics() http.Handler { return o.metrics.handler }

// Accepting implements models.Observer.
func (o *Observer) Accepting(ctx context.Context, request *models.Request) func() {
	end := o.traces.accept(ctx, request)
	return func() {
		end()
		o.metrics.accepted.Inc()
		o.log.DebugContext(ctx, "request accepted", "request", request.ID, "team", request.Team, "action", request.Action, "by", request.CreatedBy)
	}
}

// Ended implements models.Observer.
func (o *Observer) Ended(request *models.Request) {
	o.traces.end(request)
	o.metrics.end(request)
	facts := []any{
		"request", request.ID, "team", request.Team, "action", request.Action, "state", request.State,
		"seconds", request.FinishedAt.Sub(request.CreatedAt).Seconds(),
	}
	if f := request.Failure; f != nil {
		facts = append(facts, "code", f.Code, "cause", f.Message, "cloud_request", f.CloudRequestID)
	}
	if parent := parentIn(request.Trace); parent.IsValid() {
		facts = append(facts, "trace_id", parent.TraceID().String())
	}
	o.log.Info("request ended", facts...)
}

type requestKey struct{}

// Working implements models.Observer.
func (o *Observer) Working(ctx context.Context, requestID, step, subject string) (context.Context, func(error)) {
	return o.traces.step(context.WithValue(ctx, requestKey{}, requestID), o.store, requestID, step, subject)
}

// Polling implements models.Observer.
func (o *Observer) Polling(ctx context.Context, objects []*models.Object) context.Context {
	return o.traces.poll(ctx, o.store, objects)
}

// Called implements models.Observer. Only what a request changes in a cloud is news enough for the usual log.
func (o *Observer) Called(ctx context.Context, call infra.Exchange) {
	o.traces.call(ctx, call)
	o.metrics.call(call)
	requestID, _ := ctx.Value(requestKey{}).(string)
	level := slog.LevelDebug
	if requestID != "" && call.Method != http.MethodGet && call.Method != http.MethodHead {
		level = slog.LevelInfo
	}
	if o.log.Enabled(ctx, level) {
		o.log.Log(ctx, level, "cloud called", "request", requestID, "cloud_request", call.RequestID, "cloud", call.Cloud,
			"method", call.Method, "url", call.URL, "status", call.Status, "outcome", call.Outcome, "seconds", call.Ended.Sub(call.Begun).Seconds())
	}
}
