package models

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Code says what sort of refusal an Error is. Programs branch on it.
type Code string

// The codes.
const (
	CodeInvalid            Code = "invalid"
	CodeUnauthorized       Code = "unauthorized"
	CodeForbidden          Code = "forbidden"
	CodeNotFound           Code = "not_found"
	CodeResourceNotFound   Code = "resource_not_found"
	CodeNoCredentials      Code = "no_credentials"
	CodeConflict           Code = "conflict"
	CodeInUse              Code = "in_use"
	CodeHeld               Code = "held"
	CodeDestructiveChange  Code = "destructive_change"
	CodeLocked             Code = "locked"
	CodeExpired            Code = "expired"
	CodeLimitExceeded      Code = "limit_exceeded"
	CodePreconditionFailed Code = "precondition_failed"
	CodeTooLarge           Code = "too_large"
	CodeRateLimited        Code = "rate_limited"
	// CodeUnavailable is how an [Outage] is shown. It is never the code of a refusal.
	CodeUnavailable Code = "unavailable"
)

var statuses = map[Code]int{
	CodeInvalid:            http.StatusUnprocessableEntity,
	CodeUnauthorized:       http.StatusUnauthorized,
	CodeForbidden:          http.StatusForbidden,
	CodeNotFound:           http.StatusNotFound,
	CodeResourceNotFound:   http.StatusNotFound,
	CodeNoCredentials:      http.StatusNotFound,
	CodeConflict:           http.StatusConflict,
	CodeHeld:               http.StatusConflict,
	CodeInUse:              http.StatusConflict,
	CodeDestructiveChange:  http.StatusConflict,
	CodeLocked:             http.StatusConflict,
	CodeExpired:            http.StatusConflict,
	CodeLimitExceeded:      http.StatusConflict,
	CodePreconditionFailed: http.StatusPreconditionFailed,
	CodeTooLarge:           http.StatusRequestEntityTooLarge,
	CodeRateLimited:        http.StatusTooManyRequests,
	CodeUnavailable:        http.StatusServiceUnavailable,
}

// Status is the HTTP status that pages and the API answer the code with.
func (c Code) Status() int { return statuses[c] }

// Error is a refusal whose text is meant for the person who asked. Any other error is ours, and
// is logged and not shown.
type Error struct {
	Code    Code
	Message string
	Faults  []Fault
}

// Fault is what is wrong with one field.
type Fault struct {
	// Location is a path into the input, such as "resources[2].spec.rules[0].ports".
	Location string
	Message  string
}

func (e *Error) Error() string {
	var text strings.Builder
	text.WriteString(e.Message)
	for _, fault := range e.Faults {
		fmt.Fprintf(&text, "\n%s: %s", fault.Location, fault.Message)
	}
	return text.String()
}

// Errorf returns a refusal. The message is a whole sentence.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid returns the refusal of one field.
func Invalid(location, format string, args ...any) error {
	var faults Faults
	faults.Add(location, format, args...)
	return faults.Err()
}

// CodeOf returns the code of a refusal, and "" for any other error.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

// Faults gathers all that is wrong with an input, so that it is reported at once.
type Faults []Fault

const maxFaults = 200

// Add records a fault, unless that field, or one that holds it, has one already.
func (f *Faults) Add(location, format string, args ...any) {
	if !f.Covers(location) {
		*f = append(*f, Fault{location, fmt.Sprintf(format, args...)})
	}
}

// Covers reports whether the field, or one that holds it, has a fault. Once there are too many
// to record, any may have.
func (f Faults) Covers(location string) bool {
	if len(f) >= maxFaults {
		return true
	}
	for _, fault := range f {
		rest, ok := strings.CutPrefix(location, fault.Location)
		if ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			return true
		}
	}
	return false
}

// Err returns the faults as one refusal, or nil if there are none.
func (f Faults) Err() error {
	switch len(f) {
	case 0:
		return nil
	case 1:
		return &Error{CodeInvalid, "One field needs a change. Nothing was stored.", f}
	default:
		return &Error{CodeInvalid, fmt.Sprintf("%d fields need a change. Nothing was stored.", len(f)), f}
	}
}
