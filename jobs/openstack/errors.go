package openstack

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Class is what a failed call means for whoever made it.
type Class int

// The classes of failure. Only after Unknown may the call have been carried out.
const (
	// Unknown is a timeout, a 5xx, a hang-up, an unreadable 2xx, or a page that a proxy wrote.
	Unknown Class = iota
	// Unavailable may pass: no connection, a 429, or no answer to a sign-in or to discovery.
	Unavailable
	// Credentials is a refused sign-in, or one that leads to another project.
	Credentials
	// Quota is a limit of the project that the call would exceed.
	Quota
	// Conflict is any other 409.
	Conflict
	// NotFound is a 404 that the service itself wrote.
	NotFound
	// Refused is any other 4xx, or a service that the cloud lacks.
	Refused
	// Busy is a service that is at work on another change to the same thing and will soon be free, or
	// a call that has done only a part of its work.
	Busy
)

// String names the class, for logs.
func (c Class) String() string {
	return [...]string{"unknown", "unavailable", "credentials", "quota", "conflict", "not found", "refused", "busy"}[c]
}

// Error is a failed call. Concurrent callers may share one: copy it to change it.
type Error struct {
	Class Class
	// Service is empty where the sign-in failed, rather than the service that was called.
	Service infra.Service
	// Status is the HTTP status, or 0 if there was no reply.
	Status int
	// Type is the service's name for the fault, such as "OverQuota" or "itemNotFound".
	Type string
	// Message is the cloud's own words where it had any: one bounded line, with no HTML and no secret.
	Message   string
	RequestID string
	// Advice is the next step after a refusal, where a driver knows it.
	Advice string
	// RetryAfter is how long the cloud asked to be left alone, or 0.
	RetryAfter time.Duration
	// Taken lists the VLANs that others hold, when a create was refused for asking for one of them.
	Taken []infra.Segment

	cause error
}

// Error says who answered what.
func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s answered %d: %s", product(e.Service), e.Status, e.Message)
}

// Unwrap returns the network's or the context's error, if that was the cause.
func (e *Error) Unwrap() error { return e.cause }

// Classify returns the *Error in err's chain. Any other error is Unknown, and nil stays nil.
func Classify(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Class: Unknown, Message: tidy(err.Error()), cause: err}
}

func product(service infra.Service) string { return cmp.Or(service.Product(), "Keystone") }

func refusal(format string, args ...any) error {
	return &Error{Class: Refused, Message: fmt.Sprintf(format, args...)}
}
