package openstack

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Observe has each call told to observer, with its caller's context. Call it before the cloud is used.
func (c *Cloud) Observe(observer func(context.Context, infra.Exchange)) { c.observer = observer }

func (c *Cloud) tell(ctx context.Context, req request, begun time.Time, got *reply, err error) {
	if c.observer == nil || errors.Is(err, context.Canceled) {
		return
	}
	call := infra.Exchange{
		Cloud: c.Name(), Service: cmp.Or(req.service, infra.Identity), Method: req.method, Begun: begun, Ended: c.now(), Outcome: "ok",
	}
	call.URL, _, _ = strings.Cut(req.url, "?")
	if problem := Classify(err); problem != nil {
		class := problem.Class
		if class == Unknown && serviceFailure(req, problem) == nil {
			class = NotFound
		}
		call.Status, call.RequestID, call.Err = problem.Status, problem.RequestID, problem
		call.Outcome = strings.ReplaceAll(class.String(), " ", "_")
	} else {
		call.Status, call.RequestID = got.status, got.requestID()
	}
	c.observer(ctx, call)
}
