package broker_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
)

var polling = regexp.MustCompile(`/service_instances/.+/last_operation$`)

type reply struct {
	*httptest.ResponseRecorder
	t      *testing.T
	call   string
	fields object
}

func (r reply) checkEveryAnswer(sent *http.Request, stored bool) {
	r.t.Helper()
	polled, accepted := polling.MatchString(sent.URL.EscapedPath()), r.Code == http.StatusAccepted
	ofBinding, failed := strings.Contains(sent.URL.Path, "/service_bindings/"), r.Code >= 400 || r.text("state") == "failed"
	for must, broken := range map[string]bool{
		"a 4xx MUST change nothing":                   r.Code/100 == 4 && stored,
		"an error's description MUST NOT be empty":    r.Code >= 400 && r.text("description") == "",
		"an error's code MUST NOT be empty":           r.fields["error"] == "",
		"a poll's description MUST NOT be empty":      polled && r.text("description") == "",
		"a 202 MUST have been allowed":                accepted && sent.URL.Query().Get("accepts_incomplete") != "true",
		"an operation MUST be 1 to 10,000 characters": accepted && (r.text("operation") == "" || len(r.text("operation")) > 10_000),
		"a 202 MUST NOT have credentials":             accepted && r.fields["credentials"] != nil,
		"only a failed update or deprovision MAY tell instance_usable": r.fields["instance_usable"] != nil &&
			(ofBinding || !failed || !polled && sent.Method != http.MethodPatch && sent.Method != http.MethodDelete),
		"only a failed update MAY tell update_repeatable": r.fields["update_repeatable"] != nil && (ofBinding || !failed || !polled && sent.Method != http.MethodPatch),
	} {
		if broken {
			r.t.Errorf("%s: %s: %d %s", r.call, must, r.Code, r.Body)
		}
	}
}

// want stops the test unless the answer has this status, and all these words.
func (r reply) want(status int, words ...string) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("%s: got %d, want %d: %s", r.call, r.Code, status, r.Body)
	}
	for _, word := range words {
		if !strings.Contains(r.Body.String(), word) {
			r.t.Errorf("%s: no %q in %s", r.call, word, r.Body)
		}
	}
	return r
}

// refused is a 422 with this code.
func (r reply) refused(code string) {
	r.t.Helper()
	r.want(http.StatusUnprocessableEntity).has("error", code)
}

func (r reply) has(at, want string) reply {
	r.t.Helper()
	if got := r.text(at); got != want {
		r.t.Errorf("%s: %s is %q, want %q: %s", r.call, at, got, want, r.Body)
	}
	return r
}

// text is the value at a path such as "credentials.url", or "" if there is none.
func (r reply) text(at string) string {
	var value any = r.fields
	for key := range strings.SplitSeq(at, ".") {
		fields, _ := value.(object)
		if value = fields[key]; value == nil {
			return ""
		}
	}
	return fmt.Sprint(value)
}

func (r reply) environment() string { return path.Base(r.text("dashboard_url")) }
