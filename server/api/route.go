package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
)

// route is one operation of the API.
type route struct {
	id, summary  string
	method, path string
	gate         gate
	// body is a value of the type that describes the body, if there is one.
	body any
	// bundled is set when the body may also be several such files, as multipart/mixed.
	bundled bool
	// status is that of success, unless it is 200, or 204 with no body.
	status int
	// tracked is set when the answer is a request: it can be waited for.
	tracked bool
	// held is set when the answer is a list whose first item can be waited for.
	held bool
	// divert may answer a call that has been let in, instead of the handler.
	divert func(ctx huma.Context, next func(huma.Context))
}

// call is what is known of a call that has been let in.
type call struct {
	actor models.Actor
	// team and request are those in the path.
	team    *models.Team
	request *models.Request
	// body, contentType and idempotency are set for changes.
	body        []byte
	contentType string
	idempotency models.Idempotency
	wait        int
}

type callKey struct{}

// answer is a response that has only a body.
type answer[T any] struct{ Body T }

// register serves a route. huma parses and describes the parameters that In's tags name.
func register[In, Out any](a *api, r route, handle func(context.Context, *call, *In) (*Out, error)) {
	op := r.operation(a.tag)
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		c, err := a.admit(ctx, r)
		if err != nil {
			a.refuse(ctx, err)
			return
		}
		next(huma.WithValue(ctx, callKey{}, c))
	}}
	if r.divert != nil {
		op.Middlewares = append(op.Middlewares, r.divert)
	}
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		c, _ := ctx.Value(callKey{}).(*call)
		out, err := handle(ctx, c, in)
		if err != nil {
			return nil, a.problemOf(ctx, r.id, err)
		}
		return out, nil
	})
}

// admit authorizes first, so that a stranger learns nothing from how a call is refused and costs
// no parsing.
func (a *api) admit(ctx huma.Context, r route) (*call, error) {
	c := &call{wait: preferredWait(ctx)}
	if err := r.gate.pass(ctx, a.Store.Read(ctx.Context()), c); err != nil {
		return nil, err
	}
	if err := checkQuery(ctx); err != nil {
		return nil, err
	}
	if r.method == http.MethodGet {
		return c, nil
	}
	var err error
	if c.body, err = readBody(ctx, r); err != nil {
		return nil, err
	}
	c.contentType = ctx.Header("Content-Type")
	c.idempotency, err = idempotencyOf(ctx, c.body)
	return c, err
}
