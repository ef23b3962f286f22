package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
)

const (
	pollInterval = 500 * time.Millisecond
	maxPolls     = 180
)

// A service makes calls below one URL, with a set of headers.
type service struct {
	cloud  *cloud
	url    string
	header map[string]string
}

func (s service) with(name, value string) service {
	header := map[string]string{}
	maps.Copy(header, s.header)
	header[name] = value
	s.header = header
	return s
}

func (s service) version(v string) service { return s.with("OpenStack-API-Version", v) }
func (s service) anonymous() service       { return service{cloud: s.cloud, url: s.url} }

// root is where the service lists its versions.
func (s service) root() service {
	if i := strings.LastIndex(s.url, "/v"); i >= 0 { // as in /v2.1
		s.url = s.url[:i]
	}
	return s.anonymous()
}

func (s service) get(path string) reply             { return s.call(http.MethodGet, path, nil) }
func (s service) delete(path string) reply          { return s.call(http.MethodDelete, path, nil) }
func (s service) post(path string, body obj) reply  { return s.call(http.MethodPost, path, body) }
func (s service) patch(path string, body obj) reply { return s.call(http.MethodPatch, path, body) }
func (s service) put(path string, body obj) reply   { return s.call(http.MethodPut, path, body) }

// call takes a path below the service's URL, or a whole link.
func (s service) call(method, path string, body obj) reply {
	c := s.cloud
	c.Helper()
	if !strings.HasPrefix(path, "http") {
		path = s.url + path
	}
	if body == nil {
		return s.exchange(method, path, "application/json", nil)
	}
	payload, err := json.Marshal(body)
	if err != nil {
		c.Fatal(err)
	}
	return s.exchange(method, path, "application/json", payload)
}

// send has a body that is not JSON.
func (s service) send(method, path, text string) reply {
	s.cloud.Helper()
	return s.exchange(method, s.url+path, "text/plain", []byte(text))
}

func (s service) exchange(method, address, mediaType string, payload []byte) reply {
	c := s.cloud
	c.Helper()
	// Clean-ups make calls too, after the test's context has ended.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), time.Minute)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(payload))
	if err != nil {
		c.Fatal(err)
	}
	req.Close = method == http.MethodHead // Swift's answer may end in a stray chunk, which would spoil the next
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", mediaType)
	for name, value := range s.header {
		req.Header.Set(name, value)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = resp.Body.Close() }()
	raw, err := io.ReadAll(resp.Body)
	if err != nil {
		c.Fatal(err)
	}
	r := reply{t: c.T, call: method + " " + address, status: resp.StatusCode, header: resp.Header}
	if json.Unmarshal(raw, &r.body) != nil {
		r.body = string(raw)
	}
	return r
}

// create posts {noun: fields}. Whatever that makes, expected or not, is removed when the test ends.
func (s service) create(path, noun string, fields obj) reply {
	s.cloud.Helper()
	r := s.post(path, obj{noun: fields})
	if r.status < http.StatusMultipleChoices {
		r = r.in(noun)
		key := "id"
		if noun == "keypair" {
			key = "name"
		}
		r.path = path + "/" + r.text(key)
		s.cloud.Cleanup(func() { s.remove(r.path) })
	}
	return r
}

// remove deletes an object, again and again while it is busy, until it is gone.
func (s service) remove(path string) {
	s.cloud.Helper()
	accepted := false
	s.cloud.until("the removal of "+path, func() (reply, bool) {
		if accepted {
			r := s.get(path)
			return r, r.status == http.StatusNotFound
		}
		r := s.delete(path)
		accepted = r.status < http.StatusMultipleChoices
		// Only Nova and Cinder take their time.
		slow := strings.HasPrefix(path, "/servers") || strings.HasPrefix(path, "/volumes")
		return r, r.status == http.StatusNotFound || accepted && !slow
	})
}

// await polls an object until it has a status, and returns it.
func (s service) await(path, noun, status string) reply {
	s.cloud.Helper()
	return s.cloud.until(path+" to be "+status, func() (reply, bool) {
		r := s.get(path).is(http.StatusOK).in(noun)
		return r, r.text("status") == status
	})
}

func (c *cloud) until(what string, look func() (reply, bool)) reply {
	c.Helper()
	for polls := 0; ; polls++ {
		r, done := look()
		if done {
			return r
		}
		if polls == maxPolls {
			c.Fatalf("gave up waiting for %s; last %s", what, r)
		}
		c.pause()
	}
}
