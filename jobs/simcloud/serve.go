package simcloud

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
)

const maxBody = 1 << 20

// ServeHTTP serves every service. The URLs in its answers take their scheme and host from r.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Read first: a slow client must not hold the lock, and net/http notices that a client has left
	// only once its body is read.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "The request body is too large or was cut short.", http.StatusRequestEntityTooLarge)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	service, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	call := Call{Service: service, Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery}
	c.calls.add(call)
	f := c.faults.hit(call)
	if f == nil {
		c.work(r).send(w)
		return
	}
	switch f.Effect {
	case FailBefore:
		f.answer(http.StatusServiceUnavailable).send(w)
	case FailAfter:
		c.work(r)
		f.answer(http.StatusServiceUnavailable).send(w)
	case DropReply:
		c.work(r)
		panic(http.ErrAbortHandler)
	case Hang:
		f.hold(r)
		c.work(r).send(w)
	case HangAfter:
		answer := c.work(r)
		f.hold(r)
		answer.send(w)
	case LandLate:
		c.edit(func(s *state) { s.postpone(r, body, f.Delay) })
		f.answer(http.StatusGatewayTimeout).send(w)
	case ExpireTokens:
		c.ExpireTokens()
		c.work(r).send(w)
	}
}

// work serves a call into a buffer, so that nothing is answered before it is saved.
func (c *Cloud) work(r *http.Request) *answer {
	a := newAnswer()
	if err := c.transact(func(s *state) { s.mux.ServeHTTP(a, r) }); err != nil {
		a = newAnswer()
		http.Error(a, err.Error(), http.StatusServiceUnavailable)
	}
	return a
}

// hold returns when the fault is removed, and aborts the call if the client leaves first.
func (f *armedFault) hold(r *http.Request) {
	select {
	case <-f.removed:
	case <-r.Context().Done():
	}
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler)
	}
}

func (f *armedFault) answer(defaultStatus int) *answer {
	a := newAnswer()
	a.status = cmp.Or(f.Status, defaultStatus)
	page := fmt.Sprintf("<html><body><h1>%d %s</h1></body></html>\n", a.status, http.StatusText(a.status))
	a.body.WriteString(cmp.Or(f.Body, page))
	a.header.Set("Content-Type", "text/html")
	if strings.HasPrefix(f.Body, "{") {
		a.header.Set("Content-Type", "application/json")
	}
	for name, values := range f.Header {
		a.header[http.CanonicalHeaderKey(name)] = values
	}
	return a
}

// An answer is a buffered [http.ResponseWriter].
type answer struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func newAnswer() *answer { return &answer{status: http.StatusOK, header: http.Header{}} }

func (a *answer) Header() http.Header         { return a.header }
func (a *answer) WriteHeader(status int)      { a.status = status }
func (a *answer) Write(p []byte) (int, error) { return a.body.Write(p) }

func (a *answer) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header)
	w.WriteHeader(a.status)
	_, _ = a.body.WriteTo(w) // a client that has left is not our problem
}
