package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 3 * time.Second
	// strangerPatience is for an address that has never answered, and so is probably wrong.
	strangerPatience = 2 * time.Second
)

// do makes the call, and repeats it for as long as that may help.
func (c *Client) do(ctx context.Context, call call) (reply, error) {
	address, err := c.address(call)
	if err != nil {
		return reply{}, err
	}
	var failingSince time.Time
	var inDoubt bool // a change may have been accepted, and only a repeat can tell
	for backoff := firstPause; ; backoff = min(2*backoff, longestPause) {
		answer, err := c.attempt(ctx, address, call)
		switch {
		case err == nil:
			return answer, nil
		case ctx.Err() != nil:
			return reply{}, ctx.Err()
		case !passing(err):
			return reply{}, err
		case failingSince.IsZero():
			failingSince = time.Now()
		}
		inDoubt = inDoubt || call.header.Get(idempotencyHeader) != "" && !answer.unsent && !turnedAway(err)
		asked := retryAfter(answer.header)
		patience := c.config.Patience
		if !c.answered.Load() && !inDoubt && asked == 0 {
			patience = min(patience, strangerPatience)
		}
		left := patience - time.Since(failingSince)
		if left <= asked {
			if inDoubt {
				return reply{}, fmt.Errorf("the portal is not available, and may have accepted the change: %w", err)
			}
			return reply{}, fmt.Errorf("the portal is not available: %w", err)
		}
		pause := max(asked, min(left, backoff/2+rand.N(backoff/2))) //nolint:gosec // jitter
		if c.config.OnRetry != nil {
			c.config.OnRetry(err, pause)
		}
		if err := sleep(ctx, pause); err != nil {
			return reply{}, err
		}
	}
}

// passing reports whether an error is of a sort that a restart or a busy moment causes.
func passing(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status == http.StatusTooManyRequests ||
			problem.Status >= http.StatusBadGateway && problem.Status <= http.StatusGatewayTimeout
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op != "remote error" // a TLS alert
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.DeadlineExceeded) {
		return true
	}
	// What is left has no exported type: a closed HTTP/2 stream, or an answer that is not HTTP.
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

// turnedAway reports whether an answer shows that no portal has acted on the call. A portal's own 503 does
// not: it may have lost its database during the commit.
func turnedAway(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status == http.StatusTooManyRequests || problem.Status == http.StatusServiceUnavailable && problem.Code == ""
	}
	return strings.Contains(err.Error(), "malformed HTTP") // another protocol's port; the error has no type
}

// retryAfter is 0 if the answer names no time.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(text); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
