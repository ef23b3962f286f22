package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// The codes of a [Problem] that programs most often branch on. The portal has others.
const (
	CodeUnauthorized       = "unauthorized"
	CodeForbidden          = "forbidden"
	CodeNotFound           = "not_found"
	CodeResourceNotFound   = "resource_not_found"
	CodeNoCredentials      = "no_credentials"
	CodeHeld               = "held"
	CodeInUse              = "in_use"
	CodeDestructiveChange  = "destructive_change"
	CodeLocked             = "locked"
	CodeExpired            = "expired"
	CodeLimitExceeded      = "limit_exceeded"
	CodeConflict           = "conflict"
	CodePreconditionFailed = "precondition_failed"
	CodeInvalid            = "invalid"
)

// Problem is the refusal of a call.
type Problem struct { //nolint:errname // the name in RFC 9457
	Status int `json:"status"`
	// Code is empty if the answer was not Slipway's but, for one, a proxy's.
	Code   string  `json:"code"`
	Detail string  `json:"detail"`
	Faults []Fault `json:"errors"`
}

// Fault is what is wrong with one field.
type Fault struct {
	// Location is such as "resources[2].spec.flavor" or, from [Team.Put], "spec.flavor".
	Location string `json:"location"`
	Message  string `json:"message"`
	// File and Line are set if the fault can be traced to a [File].
	File string `json:"file"`
	Line int    `json:"line"`
}

// String is such as "shop.yaml:7: resources[2].spec.flavor: is required".
func (f Fault) String() string {
	text := f.Message
	if f.Location != "" {
		text = f.Location + ": " + text
	}
	switch {
	case f.File == "":
		return text
	case f.Line == 0:
		return f.File + ": " + text
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, text)
}

// Error has the detail, and then a line for each fault.
func (p *Problem) Error() string {
	lines := []string{p.Detail}
	for _, fault := range p.Faults {
		lines = append(lines, fault.String())
	}
	return strings.Join(lines, "\n")
}

// CodeOf returns the code of the [Problem] in err, or "" if there is none.
func CodeOf(err error) string {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Code
	}
	return ""
}

// IsGone reports whether the portal has said that there is no such resource. No other 404 means
// that: not a proxy's, and not the one for a team that the token cannot see.
func IsGone(err error) bool { return CodeOf(err) == CodeResourceNotFound }

func problemOf(response *http.Response, body []byte) *Problem {
	problem := new(Problem)
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/problem+json") &&
		json.Unmarshal(body, problem) == nil && problem.Code != "" {
		problem.Status = response.StatusCode
		for i := range problem.Faults {
			fault := &problem.Faults[i]
			fault.Message = strings.TrimSuffix(fault.Message, fmt.Sprintf(" (line %d)", fault.Line))
		}
		return problem
	}
	detail := fmt.Sprintf("%s answered %d %s, and not as Slipway's API does.",
		response.Request.URL.Host, response.StatusCode, http.StatusText(response.StatusCode))
	if target, err := response.Location(); err == nil {
		target.User, target.RawQuery = nil, ""
		detail += " It redirects to " + target.String() + "."
	}
	if response.StatusCode < http.StatusInternalServerError {
		detail += " Check the portal's URL."
	}
	return &Problem{Status: response.StatusCode, Detail: detail}
}
