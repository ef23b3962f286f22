package client

import (
	"bytes"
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
	"time"
)

const (
	apiRoot = "/api/v1"
	// attemptTimeout ends an attempt whose connection has died in silence. It is well above holdTime.
	attemptTimeout = time.Minute
)

// call is one use of a route, which may take several attempts.
type call struct {
	method string
	// path has the route's segments, not escaped.
	path   []string
	query  url.Values
	header http.Header
	body   []byte
}

func get(path ...string) call {
	return call{method: http.MethodGet, path: path, query: url.Values{}, header: http.Header{}}
}

type reply struct {
	header http.Header
	body   []byte
	// unsent is set if an attempt failed before it had a connection.
	unsent bool
}

func (c *Client) address(call call) (string, error) {
	parts := []string{c.config.URL + apiRoot}
	for _, segment := range call.path {
		if strings.Trim(segment, ".") == "" || strings.Contains(segment, "/") { // it would lead to another route
			return "", fmt.Errorf("%q is not a name or an ID", segment)
		}
		parts = append(parts, url.PathEscape(segment))
	}
	address := strings.Join(parts, "/")
	if len(call.query) > 0 {
		address += "?" + call.query.Encode()
	}
	return address, nil
}

// attempt sends the call once. An answer that is not a success is a *Problem.
func (c *Client) attempt(ctx context.Context, address string, call call) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	// The error cannot tell this: net/http repeats a call whose connection was lost, and reports only the last failure.
	var sought, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	request, err := http.NewRequestWithContext(ctx, call.method, address, bytes.NewReader(call.body))
	if err != nil {
		return reply{}, err
	}
	maps.Copy(request.Header, call.header)
	request.Header.Set("Authorization", "Bearer "+c.config.Token)
	request.Header.Set("User-Agent", c.config.UserAgent)
	response, err := c.http.Do(request)
	if err != nil {
		return reply{unsent: sought.Load() && !connected.Load()}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}, &url.Error{Op: "Read", URL: address, Err: err}
	}
	// A web page is what a proxy's sign-in, or another site, has to say.
	if response.StatusCode >= 300 || strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		problem := problemOf(response, body)
		if problem.Code != "" {
			c.answered.Store(true)
		}
		return reply{header: response.Header}, problem
	}
	c.answered.Store(true)
	return reply{header: response.Header, body: body}, nil
}

// fetch makes the call and decodes its answer.
func fetch[T any](ctx context.Context, c *Client, call call) (*T, http.Header, error) {
	reply, err := c.do(ctx, call)
	if err != nil {
		return nil, nil, err
	}
	value, err := decode[T](reply.body)
	return value, reply.header, err
}

func decode[T any](text []byte) (*T, error) {
	value := new(T)
	if err := json.Unmarshal(text, value); err != nil {
		return nil, fmt.Errorf("the answer is not one of Slipway's: %w", err)
	}
	if keeper, ok := any(value).(interface{ keep([]byte) }); ok {
		keeper.keep(text)
	}
	return value, nil
}

// received is embedded in what the portal answers with.
type received struct{ text string }

func (r *received) keep(text []byte) { r.text = string(text) }

// JSON returns what the portal sent, with any fields that this package does not know.
func (r received) JSON() json.RawMessage { return json.RawMessage(r.text) }
