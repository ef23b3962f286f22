package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/problem"
)

// statusClientGone is nginx's status for a call whose sender has hung up. Only logs see it.
const statusClientGone = 499

// NotFound answers a call that no route takes: with 405 if another method would do, else with 404.
func NotFound(c *gin.Context) {
	if allowed := c.Writer.Header().Get("Allow"); allowed != "" {
		problem.New(http.StatusMethodNotAllowed, "method_not_allowed", "This address takes only "+allowed+".").Write(c.Writer)
		return
	}
	problem.New(http.StatusNotFound, models.CodeNotFound, "The API has no such address. "+root+"/openapi.json lists them.").Write(c.Writer)
}

// wrongMethod leaves addresses that are not the API's to gin.
func wrongMethod(c *gin.Context) {
	if strings.HasPrefix(c.Request.URL.Path, root+"/") {
		NotFound(c)
	}
}

func (a *api) refuse(ctx huma.Context, err error) {
	a.problemOf(ctx.Context(), ctx.Operation().OperationID, err).Write(humagin.Unwrap(ctx).Writer)
}

// problemOf shows a refusal or an outage. Any other error is ours, and only the log gets its text.
func (a *api) problemOf(ctx context.Context, operation string, err error) *problem.Problem {
	if p := problem.Of(err); p != nil {
		return p
	}
	if ctx.Err() != nil {
		return problem.New(statusClientGone, "cancelled", "The call was given up before it was answered.")
	}
	a.Log.ErrorContext(ctx, "cannot answer an API call", "operation", operation, "error", err)
	return problem.Internal()
}

// restate gives huma's refusals of parameters the form of all others.
func restate(_ huma.Context, _ string, body any) (any, error) {
	own, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	p := problem.New(own.Status, models.CodeInvalid, "A parameter needs a change. Nothing was stored.")
	for _, detail := range own.Errors {
		p.Errors = append(p.Errors, problem.Fault{Location: strings.TrimPrefix(detail.Location, "query."), Message: detail.Message})
	}
	return p, nil
}
