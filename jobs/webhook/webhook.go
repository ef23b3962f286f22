// Package webhook posts deliveries, signed as Standard Webhooks specifies, to the addresses that a guard admits.
package webhook

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	timeout = 15 * time.Second
	// No more than this is read of an answer's headers, or of its body.
	mostBytes = 64 << 10
)

// Sender posts deliveries.
type Sender struct {
	dialer    *net.Dialer
	transport *http.Transport
}

// NewSender returns a Sender that connects only where the guard lets it.
func NewSender(guard egress.Guard) *Sender {
	// The check is of the very address that the socket is about to connect to, so a name that
	// resolves differently the second time gains nothing.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return guard.Check(target.Addr())
	}}
	// It takes no proxy from the environment: that would do the connecting, unguarded.
	return &Sender{dialer, &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: timeout, IdleConnTimeout: timeout,
		MaxResponseHeaderBytes: mostBytes, DisableCompression: true,
	}}
}

// Close ends the connections that are kept for the next delivery.
func (s *Sender) Close() { s.transport.CloseIdleConnections() }

// Send makes one attempt. It follows no redirect, as the specification advises.
func (s *Sender) Send(ctx context.Context, w *models.Webhook, d *models.Delivery, now time.Time) (attempt models.Attempt) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	attempt.At = now
	defer func(begun time.Time) { attempt.Seconds = float64(time.Since(begun).Milliseconds()) / 1000 }(time.Now())
	answer, err := s.post(ctx, w, d, now)
	if err != nil {
		attempt.Problem = explain(err)
		return attempt
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, mostBytes) // only so that the connection can be used again
	attempt.Status, attempt.RetryAfter = answer.StatusCode, retryAfter(answer.Header.Get("Retry-After"), now)
	if answer.StatusCode/100 != 2 {
		attempt.Problem = strings.TrimSpace(fmt.Sprintf("The receiver answered %d %s", answer.StatusCode, http.StatusText(answer.StatusCode))) + "."
	}
	if answer.StatusCode/100 == 3 {
		attempt.Problem += " Redirects are not followed: give the webhook the final URL."
	}
	return attempt
}

func (s *Sender) post(ctx context.Context, w *models.Webhook, d *models.Delivery, now time.Time) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL.Reveal(), strings.NewReader(d.Payload))
	if err != nil {
		return nil, err
	}
	signatures, err := sign(w.Secrets(now), d, now)
	if err != nil {
		return nil, err
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Slipway")
	request.Header.Set(standardwebhooks.HeaderWebhookID, d.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signatures)
	return s.transport.RoundTrip(request)
}

func sign(secrets []infra.Secret, d *models.Delivery, now time.Time) (string, error) {
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret.Reveal())
		if err != nil {
			return "", err
		}
		if signatures[i], err = signer.Sign(d.ID, now, []byte(d.Payload)); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}

func retryAfter(header string, now time.Time) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return date.Sub(now)
	}
	seconds, _ := strconv.ParseUint(header, 10, 31) // 0 if there is none, and the most if it is more
	return time.Duration(seconds) * time.Second
}
