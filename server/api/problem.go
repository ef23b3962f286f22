package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
)

const (
	problemType = "application/problem+json"
	// statusClientGone is nginx's status for a call whose sender has hung up. Only logs see it.
	statusClientGone = 499
)

// problem is an error as RFC 9457 has it.
type problem struct {
	Title  string      `json:"title"`
	Status int         `json:"status"`
	Code   models.Code `json:"code" example:"invalid" doc:"What programs branch on"`
	Detail string      `json:"detail" doc:"What to tell a person"`
	Errors []faultView `json:"errors" doc:"Every field that is at fault"`
}

type faultView struct {
	Location string `json:"location" example:"resources[2].spec.flavor"`
	Message  string `json:"message"`
	Line     int    `json:"line,omitempty" doc:"Where in the body it is"`
}

func newProblem(status int, code models.Code, detail string) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail, Errors: []faultView{}}
}

func (p *problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *problem) ContentType(string) string { return problemType }

func (p *problem) write(c *gin.Context) {
	if p.Status == http.StatusUnauthorized {
		c.Header("WWW-Authenticate", `Bearer realm="Slipway"`)
	}
	c.Header("Content-Type", problemType)
	c.AbortWithStatusJSON(p.Status, p)
}

// NotFound answers a call that no route takes: with 405 if another method would do, else with 404.
func NotFound(c *gin.Context) {
	if allowed := c.Writer.Header().Get("Allow"); allowed != "" {
		newProblem(http.StatusMethodNotAllowed, "method_not_allowed", "This address takes only "+allowed+".").write(c)
		return
	}
	newProblem(http.StatusNotFound, models.CodeNotFound, "The API has no such address. "+root+"/openapi.json lists them all.").write(c)
}

// wrongMethod leaves addresses that are not the API's to gin.
func wrongMethod(c *gin.Context) {
	if strings.HasPrefix(c.Request.URL.Path, root+"/") {
		NotFound(c)
	}
}

func (a *api) refuse(ctx huma.Context, err error) {
	a.problemOf(ctx.Context(), ctx.Operation().OperationID, err).write(humagin.Unwrap(ctx))
}

// problemOf shows a refusal. Any other error is ours, and only the log gets its text.
func (a *api) problemOf(ctx context.Context, operation string, err error) *problem {
	if p := refusalOf(err); p != nil {
		return p
	}
	if ctx.Err() != nil {
		return newProblem(statusClientGone, "cancelled", "The call was given up before it was answered.")
	}
	a.Log.ErrorContext(ctx, "cannot answer an API call", "operation", operation, "error", err)
	return newProblem(http.StatusInternalServerError, "internal", "Slipway failed, and its log says why. Try again, with the same Idempotency-Key.")
}

// refusalOf returns nil if the error is not a refusal.
func refusalOf(err error) *problem {
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok {
		return nil
	}
	p := newProblem(refusal.Code.Status(), refusal.Code, refusal.Message)
	for _, fault := range refusal.Faults {
		p.Errors = append(p.Errors, faultView{Location: fault.Location, Message: fault.Message})
	}
	if located, ok := errors.AsType[*orderfile.Error](err); ok {
		for i, line := range located.Lines {
			p.Errors[i].Line = line
		}
	}
	return p
}

// restate gives huma's refusals of parameters the form of all others.
func restate(_ huma.Context, _ string, body any) (any, error) {
	own, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	p := newProblem(own.Status, models.CodeInvalid, "A parameter needs a change. Nothing was stored.")
	for _, detail := range own.Errors {
		p.Errors = append(p.Errors, faultView{Location: strings.TrimPrefix(detail.Location, "query."), Message: detail.Message})
	}
	return p, nil
}
