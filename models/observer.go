package models

import (
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

// An Observer is told of this process's work as it happens, for logs, metrics and traces. It must not block.
type Observer interface {
	// Accepting is called before a request is stored, and may set its Trace. What it returns is called after the commit.
	Accepting(ctx context.Context, request *Request) (committed func())
	// Ended is called after the commit that ends a request.
	Ended(request *Request)
	// Working returns the context for the calls of one step of a request, and a function for its outcome.
	Working(ctx context.Context, requestID, step, subject string) (context.Context, func(error))
	// Polling returns the context for calls that read all these objects at once.
	Polling(ctx context.Context, objects []*Object) context.Context
	// Called is told of each call to a cloud.
	Called(ctx context.Context, call infra.Exchange)
}

// Observe sets the store's observer. Call it before any request is accepted or worked on.
func (s *Store) Observe(observer Observer) { s.observer = observer }

// Observer is never nil.
func (s *Store) Observer() Observer {
	if s.observer == nil {
		return unobserved{}
	}
	return s.observer
}

type unobserved struct{}

func (unobserved) Accepting(context.Context, *Request) func()               { return func() {} }
func (unobserved) Ended(*Request)                                           {}
func (unobserved) Polling(ctx context.Context, _ []*Object) context.Context { return ctx }
func (unobserved) Called(context.Context, infra.Exchange)                   {}
func (unobserved) Working(ctx context.Context, _, _, _ string) (context.Context, func(error)) {
	return ctx, func(error) {}
}

// TraceOf returns a request's Trace.
func (r Reader) TraceOf(requestID string) (trace string, err error) {
	err = r.db.Model(&Request{}).Select("trace").Where("id = ?", requestID).Scan(&trace).Error
	return trace, err
}

// TracesAtWorkOn returns the traces of some of the unfinished requests that last changed these resources.
func (r Reader) TracesAtWorkOn(resourceIDs []string, most int) (traces []string, err error) {
	err = eachChunk(resourceIDs, func(chunk []string) error {
		if len(traces) == most {
			return nil
		}
		var found []string
		last := r.db.Table("resources").Select("last_request_id").Where("id IN ?", chunk)
		err := r.db.Model(&Request{}).Where("id IN (?) AND trace <> '' AND finished_at IS NULL", last).
			Order("id").Limit(most-len(traces)).Pluck("trace", &found).Error
		traces = append(traces, found...)
		return err
	})
	return traces, err
}
