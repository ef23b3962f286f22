package simcloud

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// A call is a request as a handler sees it.
type call struct {
	*http.Request
	origin  string // scheme and host
	base    string // origin and the service's prefix
	query   url.Values
	token   *token // nil on a public route
	project string // the token's; empty if it is unscoped
	admin   bool   // the role counts in every project, whichever it was granted on
	minor   int    // of the microversion

	// Of the answer.
	header http.Header
	status int
}

// reaches reports whether the caller may see and change what a project owns.
func (c *call) reaches(project string) bool { return c.admin || project != "" && project == c.project }

// decode reads the body {wrapper: {…}}. Like most of OpenStack, it refuses fields that it doesn't know.
func decode[T any](c *call, wrapper string) (T, error) {
	return decodeWith[T](c, wrapper, (*json.Decoder).DisallowUnknownFields)
}

// decodeWith ignores unknown fields, unless an option says otherwise.
func decodeWith[T any](c *call, wrapper string, options ...func(*json.Decoder)) (T, error) {
	var in T
	var body map[string]json.RawMessage
	if err := json.NewDecoder(c.Body).Decode(&body); err != nil {
		return in, badRequest("Malformed request body")
	}
	if body[wrapper] == nil {
		return in, badRequest("Invalid input: '%s' is a required property", wrapper)
	}
	dec := json.NewDecoder(bytes.NewReader(body[wrapper]))
	for _, option := range options {
		option(dec)
	}
	if err := dec.Decode(&in); err != nil {
		return in, badRequest("Invalid input for field/attribute %s: %s", wrapper, strings.TrimPrefix(err.Error(), "json: "))
	}
	return in, nil
}

// optional tells a field that was left out from one that is null.
type optional[T any] struct {
	given bool
	value T
}

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.given = true
	return json.Unmarshal(data, &o.value)
}

// assign overwrites *field if a value was given.
func (o *optional[T]) assign(field *T) {
	if o.given {
		*field = o.value
	}
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	if body == nil {
		w.WriteHeader(status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(body) // w is a buffer, and bodies are plain data
}

// peek returns the body, and leaves it to be read.
func (c *call) peek() []byte {
	body, _ := io.ReadAll(c.Body) // it is in memory
	c.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// orDefault is a setting that goes back to its default when it is null.
func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// isFalse reads a flag that is true unless it is given.
func isFalse(flag *bool) bool { return flag != nil && !*flag }
