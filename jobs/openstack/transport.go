package openstack

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	tokenHeader  = "X-Auth-Token" //nolint:gosec // The name of a header.
	maxRedirects = 5
)

// newTransport pools HTTP/1.1 connections. There, net/http resends a POST only if none of it was
// written, as long as it bears no Idempotency-Key. HTTP/2 resends after some stream errors too, and
// would put all the services behind one host on one connection.
func newTransport(config *tls.Config) *http.Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Protocols:           &protocols,
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialGuarded(&net.Dialer{Timeout: 30 * time.Second}),
		TLSClientConfig:     config,
		TLSHandshakeTimeout: 30 * time.Second,
		MaxIdleConnsPerHost: 32,
		// Apache closes after 5 s. A POST that crosses that close has an unknown outcome.
		IdleConnTimeout: 4 * time.Second,
	}
}

// checkRedirect lets only reads follow a redirect, on the same host and never out of TLS. One that
// bears a token must stay on the same scheme and port too.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	from, to := first.URL, next.URL
	safe := from.Scheme == to.Scheme && strings.EqualFold(from.Host, to.Host)
	if first.Header.Get(tokenHeader) == "" {
		safe = (from.Scheme == to.Scheme || to.Scheme == "https") && strings.EqualFold(from.Hostname(), to.Hostname())
	}
	if !safe || first.Method != http.MethodGet || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// transportError describes an exchange that got no reply.
func transportError(req request, err error, connected bool) *Error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	who := product(req.service)
	if u, err := url.Parse(req.url); err == nil {
		who += " at " + u.Host
	}
	e := &Error{Class: Unknown, Service: req.service, cause: err}
	switch {
	case !connected || refusedCertificate(err):
		e.Class, e.Message = Unavailable, fmt.Sprintf("%s could not be reached: %v", who, err)
	case errors.Is(err, context.DeadlineExceeded):
		e.Message = who + " did not answer in time"
	case errors.Is(err, io.EOF):
		e.Message = who + " hung up without an answer"
	default:
		e.Message = fmt.Sprintf("%s did not answer: %v", who, err)
	}
	e.Message = tidy(e.Message)
	return e
}

// refusedCertificate reports whether the peer turned down our client certificate, or the lack of
// one. In TLS 1.3 that is heard only after our side of the handshake is over.
func refusedCertificate(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error" && strings.Contains(op.Err.Error(), "certificate")
}
