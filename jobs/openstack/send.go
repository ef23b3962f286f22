package openstack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

// maxReply is far above any page of a list. It keeps a broken peer from filling our memory.
const maxReply = 64 << 20

// everyStatus has gophercloud hand over each reply unread, so that it is judged in one place.
var everyStatus = func() (codes []int) {
	for code := http.StatusOK; code < 600; code++ {
		codes = append(codes, code)
	}
	return codes
}()

// request is one HTTP exchange. Its service is empty for a sign-in, which needs no catalog.
type request struct {
	service      infra.Service
	method, url  string
	microversion string
	token        cloudconfig.Secret
	body         any
	// headers are for Swift and Glance, and text in place of a body for Swift.
	headers map[string]string
	text    string
	// choices counts 300 as success, which is how some services list their versions.
	choices bool
}

type reply struct {
	status int
	header http.Header
	body   []byte
	// url is where the reply came from, after any redirect.
	url *url.URL
}

// send makes one exchange and decodes a successful reply into out, unless that is nil.
func (c *Cloud) send(ctx context.Context, req request, out any) (got *reply, err error) {
	begun, ended := c.now(), c.measure(req)
	defer func() {
		ended(err)
		c.tell(ctx, req, begun, got, err)
	}()
	opts := &gophercloud.RequestOpts{OkCodes: everyStatus, KeepResponseBody: true, MoreHeaders: map[string]string{}}
	if token := req.token.Reveal(); token != "" {
		opts.MoreHeaders[tokenHeader] = token
	}
	maps.Copy(opts.MoreHeaders, req.headers)
	if req.text != "" {
		opts.RawBody, opts.MoreHeaders["Content-Type"] = strings.NewReader(req.text), "text/plain"
	}
	var sent []byte
	if req.body != nil {
		if sent, err = json.Marshal(req.body); err != nil {
			return nil, &Error{Class: Refused, Service: req.service, Message: "the call could not be written: " + err.Error(), cause: err}
		}
		opts.RawBody, opts.MoreHeaders["Content-Type"] = bytes.NewReader(sent), cmp.Or(req.headers["Content-Type"], "application/json")
	}
	if got, err = c.exchange(ctx, req, opts); err != nil {
		return nil, err
	}
	if got.status > http.StatusMultipleChoices || got.status == http.StatusMultipleChoices && !req.choices {
		secrets := append(secretsIn(sent), req.token.Reveal(), c.cfg.Auth.Secret.Reveal(), req.headers[keyHeader], req.headers[secondKeyHeader])
		return nil, replyError(req.service, got, secrets, c.now())
	}
	if out != nil && got.status != http.StatusNoContent {
		if err := json.Unmarshal(got.body, out); err != nil {
			return nil, got.unreadable(req.service, err)
		}
	}
	return got, nil
}

func (c *Cloud) exchange(ctx context.Context, req request, opts *gophercloud.RequestOpts) (*reply, error) {
	// Without a connection nothing can have been sent, whatever the error looks like.
	var connected atomic.Bool
	guard := guardOf(ctx)
	if err := guard(); err != nil {
		return nil, transportError(req, err, false)
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		connected.Store(true)
		guard.post(got.Conn)
	}})

	client := gophercloud.ServiceClient{ProviderClient: c.provider, Type: string(req.service), Microversion: req.microversion}
	resp, err := client.Request(ctx, req.method, req.url, opts)
	if err != nil {
		return nil, transportError(req, err, connected.Load())
	}
	defer func() { _ = resp.Body.Close() }()
	got := &reply{status: resp.StatusCode, header: resp.Header, url: resp.Request.URL}
	if got.body, err = io.ReadAll(io.LimitReader(resp.Body, maxReply)); err != nil {
		return nil, got.unreadable(req.service, err)
	}
	return got, nil
}

func (r *reply) unreadable(service infra.Service, cause error) *Error {
	return &Error{
		Class: Unknown, Service: service, Status: r.status, RequestID: r.requestID(), cause: cause,
		Message: fmt.Sprintf("the reply could not be read (%s)", tidy(cause.Error())),
	}
}

func (r *reply) requestID() string {
	for _, name := range []string{"X-Openstack-Request-Id", "X-Compute-Request-Id", "X-Trans-Id"} {
		if id := r.header.Get(name); id != "" {
			return tidy(id)
		}
	}
	return ""
}
