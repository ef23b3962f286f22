package contract

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

type (
	obj = map[string]any
	arr = []any
)

// Patterns that stand for a value in [reply.has].
var (
	aUUID       = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	aTime       = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$`)
	aNaiveTime  = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}$`)
	aCount      = regexp.MustCompile(`^\d+$`)
	aRequestID  = regexp.MustCompile(`^req-[0-9a-f-]{36}$`)
	anyNonEmpty = regexp.MustCompile(`.`)
)

func holding(text string) *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(text)) }

// A reply is an answer, or a part of its body.
type reply struct {
	t      *testing.T
	call   string
	status int
	header http.Header
	body   any
	path   string // of the object that a create made
}

func (r reply) String() string {
	body, _ := json.Marshal(r.body)
	return fmt.Sprintf("%s = %d %.2000s", r.call, r.status, body)
}

func (r reply) id() string    { return r.text("id") }
func (r reply) token() string { return r.header.Get("X-Subject-Token") }

// in narrows the body by a dotted path of keys and indexes.
func (r reply) in(path string) reply {
	for step := range strings.SplitSeq(path, ".") {
		items, _ := r.body.(arr)
		fields, _ := r.body.(obj)
		r.body = fields[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			r.body = items[i]
		}
	}
	return r
}

func (r reply) text(path string) string {
	text, _ := r.in(path).body.(string)
	return text
}

func (r reply) items(path string) []reply {
	items, _ := r.in(path).body.(arr)
	replies := make([]reply, len(items))
	for i, item := range items {
		replies[i], replies[i].body = r, item
	}
	return replies
}

// find returns the item of a list that has a value in a field.
func (r reply) find(path, field, value string) reply {
	r.t.Helper()
	for _, item := range r.items(path) {
		if item.text(field) == value {
			return item
		}
	}
	r.t.Fatalf("%s: no %s with %s %q", r, path, field, value)
	return r
}

// is stops the test at any other status, since what follows builds on it.
func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s\nwant status %d", r, status)
	}
	return r
}

// has checks the body. An object may hold more than is wanted, a list may not.
func (r reply) has(want obj) reply {
	r.t.Helper()
	for _, fault := range mismatches("body", r.body, want) {
		r.t.Errorf("%s: %s", r.call, fault)
	}
	return r
}

func (r reply) hasHeader(name string, want any) reply {
	r.t.Helper()
	for _, fault := range mismatches(name, r.header.Get(name), want) {
		r.t.Errorf("%s: %s", r.call, fault)
	}
	return r
}

// reads checks a whole body that is no object.
func (r reply) reads(status int, want any) reply {
	r.t.Helper()
	if r.status != status || mismatches("body", r.body, want) != nil {
		r.t.Errorf("%s\nwant %d %v", r, status, want)
	}
	return r
}

// lists checks which values a field has in a list, in any order.
func (r reply) lists(path, field string, want ...string) {
	r.t.Helper()
	if len(r.is(http.StatusOK).items(path)) != len(want) {
		r.t.Errorf("%s\nwant %s with %s %q", r, path, field, want)
	}
	for _, value := range want {
		r.find(path, field, value)
	}
}

func (r reply) refused(status int, want obj) {
	r.t.Helper()
	if r.status != status || mismatches("body", r.body, want) != nil {
		r.t.Errorf("%s\nwant %d %v", r, status, want)
	}
}

func (r reply) neutronError(status int, kind string) {
	r.t.Helper()
	r.refused(status, obj{"NeutronError": obj{"type": kind, "message": anyNonEmpty}})
}

func (r reply) keystoneError(status int) {
	r.t.Helper()
	r.refused(status, obj{"error": obj{"code": status, "title": http.StatusText(status), "message": anyNonEmpty}})
}

// fault checks an error of Nova or Cinder.
func (r reply) fault(status int, words string) {
	r.t.Helper()
	name := map[int]string{
		400: "badRequest", 403: "forbidden", 404: "itemNotFound", 406: "computeFault", 409: "conflictingRequest", 413: "overLimit",
	}[status]
	r.refused(status, obj{name: obj{"code": status, "message": holding(words)}})
}

func mismatches(path string, got, want any) (faults []string) {
	switch want := want.(type) {
	case obj:
		if fields, ok := got.(obj); ok {
			for name := range want {
				if _, ok := fields[name]; !ok {
					faults = append(faults, path+" lacks "+name)
					continue
				}
				faults = append(faults, mismatches(path+"."+name, fields[name], want[name])...)
			}
			return faults
		}
	case arr:
		if items, ok := got.(arr); ok && len(items) == len(want) {
			for i := range want {
				faults = append(faults, mismatches(path+"."+strconv.Itoa(i), items[i], want[i])...)
			}
			return faults
		}
	case *regexp.Regexp:
		if got != nil && want.MatchString(fmt.Sprint(got)) {
			return nil
		}
	case int:
		if got == float64(want) {
			return nil
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %#v, want %v", path, got, want)}
}
