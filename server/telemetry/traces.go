package telemetry

import (
	"context"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// One poll may serve thousands of requests. It is shown in the traces of this many.
const tracesPerPoll = 32

const requestID = attribute.Key("slipway.request.id")

// Traces records one trace for each request. The request's row holds its place in it, so whichever
// process works on it next carries on. A nil *Traces records nothing, and reads nothing.
type Traces struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

type (
	arrivalKey struct{}
	// parentsKey holds the spans that a call to a cloud is shown under.
	parentsKey struct{}
)

// Follow has the requests that next accepts join their caller's trace.
func (t *Traces) Follow(next http.Handler) http.Handler {
	if t == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
		next.ServeHTTP(w, r.WithContext(context.WithValue(ctx, arrivalKey{}, time.Now())))
	})
}

// accept's span is never sent if its transaction is undone.
func (t *Traces) accept(ctx context.Context, request *models.Request) (end func()) {
	if t == nil {
		return func() {}
	}
	options := []trace.SpanStartOption{trace.WithAttributes(
		requestID.String(request.ID), attribute.String("slipway.team", request.Team), attribute.String("slipway.action", string(request.Action)),
	)}
	if arrived, called := ctx.Value(arrivalKey{}).(time.Time); called {
		options = append(options, trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(arrived))
	}
	ctx, span := t.tracer.Start(ctx, "accept "+string(request.Action), options...)
	if span.SpanContext().IsSampled() {
		carrier := propagation.MapCarrier{}
		propagation.TraceContext{}.Inject(ctx, carrier)
		request.Trace = carrier["traceparent"]
	}
	return func() { span.End() }
}

// end records the request's whole life, which no one process need have seen.
func (t *Traces) end(request *models.Request) {
	if t == nil || request.Trace == "" {
		return
	}
	_, span := t.tracer.Start(trace.ContextWithSpanContext(context.Background(), parentIn(request.Trace)), "request "+string(request.Action),
		trace.WithTimestamp(request.CreatedAt), trace.WithAttributes(requestID.String(request.ID), attribute.String("slipway.state", string(request.State))))
	if request.State == models.RequestFailed {
		span.SetStatus(codes.Error, request.Failure.Message)
	}
	span.End(trace.WithTimestamp(*request.FinishedAt))
}

func (t *Traces) step(ctx context.Context, store *models.Store, id, name, subject string) (context.Context, func(error)) {
	var traceparent string
	if t != nil {
		traceparent, _ = store.Read(ctx).TraceOf(id) // the work matters more than its trace
	}
	if traceparent == "" {
		return ctx, func(error) {}
	}
	_, span := t.tracer.Start(trace.ContextWithSpanContext(ctx, parentIn(traceparent)), name,
		trace.WithAttributes(requestID.String(id), attribute.String("slipway.object", subject)))
	return context.WithValue(ctx, parentsKey{}, []trace.SpanContext{span.SpanContext()}), func(err error) {
		if err != nil {
			span.SetStatus(codes.Error, err.Error())
		}
		span.End()
	}
}

func (t *Traces) poll(ctx context.Context, store *models.Store, objects []*models.Object) context.Context {
	if t == nil {
		return ctx
	}
	var resourceIDs []string
	for _, o := range objects {
		resourceIDs = append(resourceIDs, o.ResourceID)
	}
	traceparents, _ := store.Read(ctx).TracesAtWorkOn(resourceIDs, tracesPerPoll) // as in step
	var parents []trace.SpanContext
	for _, traceparent := range traceparents {
		parents = append(parents, parentIn(traceparent))
	}
	return context.WithValue(ctx, parentsKey{}, parents)
}

func (t *Traces) call(ctx context.Context, call infra.Exchange) {
	parents, _ := ctx.Value(parentsKey{}).([]trace.SpanContext)
	for _, parent := range parents {
		_, span := t.tracer.Start(trace.ContextWithSpanContext(ctx, parent), call.Method+" "+string(call.Service),
			trace.WithSpanKind(trace.SpanKindClient), trace.WithTimestamp(call.Begun), trace.WithAttributes(
				attribute.String("http.request.method", call.Method), attribute.String("url.full", call.URL), attribute.String("slipway.cloud", call.Cloud),
			))
		if call.Status != 0 {
			span.SetAttributes(attribute.Int("http.response.status_code", call.Status), attribute.String("openstack.request_id", call.RequestID))
		}
		if call.Err != nil {
			span.SetAttributes(attribute.String("error.type", call.Outcome))
			span.SetStatus(codes.Error, call.Err.Error())
		}
		span.End(trace.WithTimestamp(call.Ended))
	}
}

func parentIn(traceparent string) trace.SpanContext {
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{"traceparent": traceparent}))
}
