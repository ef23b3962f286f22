package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"
	"unicode"
)

const idempotencyHeader = "Idempotency-Key"

// settings is Options as the portal takes them.
type settings struct {
	Action       string `json:"action,omitempty"`
	Timeout      string `json:"timeout,omitempty"`
	OnFailure    string `json:"on_failure,omitempty"`
	AllowReplace bool   `json:"allow_replace,omitempty"`
	Cascade      bool   `json:"cascade,omitempty"`
	Keep         bool   `json:"keep,omitempty"`
	Hard         bool   `json:"hard,omitempty"`
	Lines        int    `json:"lines,omitempty"`
	Image        string `json:"image,omitempty"`
}

// actionSettings are for a body that is no Definition, which has an expires_at of its own.
type actionSettings struct {
	settings
	ExpiresAt string `json:"expires_at,omitempty"`
}

func (o Options) settings(action string) settings {
	s := settings{Action: action, OnFailure: o.OnFailure, AllowReplace: o.AllowReplace, Cascade: o.Cascade, Keep: o.Keep, Hard: o.Hard, Lines: o.Lines, Image: o.Image}
	if o.Timeout != 0 {
		s.Timeout = o.Timeout.String()
	}
	return s
}

func (s settings) query() url.Values {
	query := url.Values{}
	for name, value := range map[string]string{"action": s.Action, "timeout": s.Timeout, "on_failure": s.OnFailure} {
		if value != "" {
			query.Set(name, value)
		}
	}
	for name, set := range map[string]bool{"allow_replace": s.AllowReplace, "cascade": s.Cascade, "keep": s.Keep} {
		if set {
			query.Set(name, "true")
		}
	}
	return query
}

func jsonCall(method string, options Options, body any, path ...string) (call, error) {
	if strings.ContainsFunc(options.IfMatch+options.IfNoneMatch+options.IdempotencyKey, unicode.IsControl) {
		return call{}, errors.New("an ETag or an idempotency key must be one line of text")
	}
	header := http.Header{"Content-Type": {"application/json"}}
	for name, value := range map[string]string{"If-Match": options.IfMatch, "If-None-Match": options.IfNoneMatch} {
		if value != "" {
			header.Set(name, value)
		}
	}
	text, err := json.Marshal(body)
	return call{method, path, url.Values{}, header, text}, err
}

func (t Team) orderCall(order Order) (call, error) {
	stated := order.settings(order.Action)
	call, err := jsonCall(http.MethodPost, order.Options, struct {
		actionSettings
		Resources []Definition `json:"resources"`
	}{actionSettings{stated, order.ExpiresAt}, append([]Definition{}, order.Resources...)}, "teams", t.name, "requests")
	switch {
	case err != nil || len(order.Files) == 0:
		return call, err
	case len(order.Resources) > 0:
		return call, errors.New("an order has resources or files, and not both")
	case order.Hard || order.Lines != 0 || order.Image != "" || order.ExpiresAt != "":
		return call, errors.New("an order with files cannot have Hard, Lines, Image or ExpiresAt: set them in a file")
	}
	// Files go as they are, so that faults have their lines. The options go beside them.
	contentType := "application/yaml"
	call.query, call.body = stated.query(), order.Files[0].Content
	if len(order.Files) > 1 {
		contentType, call.body, err = bundle(order.Files)
	}
	call.header.Set("Content-Type", contentType)
	return call, err
}

func bundle(files []File) (contentType string, body []byte, err error) {
	var buffer bytes.Buffer
	parts := multipart.NewWriter(&buffer)
	for _, file := range files {
		part, err := parts.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition(file.Name)}})
		if err != nil {
			return "", nil, err
		}
		if _, err := part.Write(file.Content); err != nil {
			return "", nil, err
		}
	}
	err = parts.Close()
	return "multipart/mixed; boundary=" + parts.Boundary(), buffer.Bytes(), err
}

func disposition(name string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

// attribute names the file in the faults of an order that has only one, which is sent with no name.
func (o Order) attribute(err error) error {
	if problem, ok := errors.AsType[*Problem](err); ok && len(o.Files) == 1 {
		for i, fault := range problem.Faults {
			if fault.Line > 0 || fault.Location == "body" {
				problem.Faults[i].File = o.Files[0].Name
			}
		}
	}
	return err
}

// change makes a call that answers with a request. All its attempts have the same key.
func (c *Client) change(ctx context.Context, call call, key string) (*Request, error) {
	call.header.Set(idempotencyHeader, cmp.Or(key, rand.Text()))
	request, _, err := c.fetchRequest(ctx, call)
	return request, err
}

func (c *Client) delete(ctx context.Context, path ...string) error {
	_, err := c.do(ctx, call{method: http.MethodDelete, path: path, header: http.Header{idempotencyHeader: {rand.Text()}}})
	return err
}
