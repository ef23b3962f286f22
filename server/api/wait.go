package api

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
)

const (
	maxWaitSeconds    = 300
	retryAfterSeconds = "1"
)

var waitPreference = regexp.MustCompile(`(?i)(?:^|[,;])\s*wait\s*=\s*"?(\d+)`)

// preferredWait reads Prefer: wait=N. As RFC 7240 asks, a preference that makes no sense is no error.
func preferredWait(ctx huma.Context) (seconds int) {
	ctx.EachHeader(func(name, value string) {
		if http.CanonicalHeaderKey(name) != "Prefer" || seconds > 0 {
			return
		}
		if match := waitPreference.FindStringSubmatch(value); match != nil {
			seconds, _ = strconv.Atoi(match[1]) // out of range, it is the largest int
		}
	})
	return min(seconds, maxWaitSeconds)
}

// Polling is the headers of an answer about a request. It is exported as Paging is.
type Polling struct {
	RetryAfter        string `header:"Retry-After" doc:"While work remains, the seconds after which to ask again"`
	PreferenceApplied string `header:"Preference-Applied" doc:"The wait that was granted"`
}

// await holds the call for as long as it prefers, and returns the request as it is then.
func (a *api) await(ctx context.Context, c *call, request *models.Request) (*models.Request, Polling) {
	var headers Polling
	if c.wait > 0 {
		headers.PreferenceApplied = "wait=" + strconv.Itoa(c.wait)
	}
	if c.wait > 0 && !request.Ended() {
		// An accepted request must be answered as accepted, even if it cannot be read again.
		if latest, err := a.hold(ctx, request.ID, time.Duration(c.wait)*time.Second); err == nil {
			request = latest
		} else if ctx.Err() == nil {
			a.Log.ErrorContext(ctx, "cannot wait for a request", "request", request.ID, "error", err)
		}
	}
	if !request.Ended() {
		headers.RetryAfter = retryAfterSeconds
	}
	return request, headers
}

func (a *api) hold(ctx context.Context, requestID string, most time.Duration) (*models.Request, error) {
	held, release := a.holding(ctx, most)
	defer release()
	if err := a.Store.AwaitEnd(held, requestID); err != nil && held.Err() == nil {
		return nil, err
	}
	return a.Store.Read(ctx).Request(models.System, requestID, models.Viewer)
}

// holding ends when an answer may be held no longer.
func (a *api) holding(ctx context.Context, most time.Duration) (context.Context, context.CancelFunc) {
	held, release := context.WithTimeout(ctx, most)
	go func() {
		select {
		case <-a.Stopping:
			release()
		case <-held.Done():
		}
	}()
	return held, release
}
