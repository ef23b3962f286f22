package simcloud

import (
	"fmt"
	"net/http"
)

// A refusal is an error answer. Each service has its own way to word one.
type refusal struct {
	status  int
	kind    string // the error's type, in Neutron and Designate
	message string
}

func (r *refusal) Error() string { return r.message }

var errUnauthorized = refuse(http.StatusUnauthorized, "The request you have made requires authentication.")

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, format, args...)
}

func forbidden(format string, args ...any) *refusal {
	return refuse(http.StatusForbidden, format, args...)
}

func notFound(format string, args ...any) *refusal {
	return refuse(http.StatusNotFound, format, args...)
}

func conflict(format string, args ...any) *refusal {
	return refuse(http.StatusConflict, format, args...)
}

// as gives a new refusal its type.
func (r *refusal) as(kind string) *refusal {
	r.kind = kind
	return r
}

func keystoneError(r *refusal) any {
	return object{"error": object{"code": r.status, "title": http.StatusText(r.status), "message": r.message}}
}

// webobError is the default of the Python web framework, which Glance never replaced.
func webobError(r *refusal) any {
	title := http.StatusText(r.status)
	return object{"code": fmt.Sprint(r.status, " ", title), "title": title, "message": r.message + "<br /><br />\n\n\n"}
}

func neutronError(r *refusal) any {
	kind := r.kind
	switch {
	case kind == "" && r.status == http.StatusBadRequest:
		kind = "HTTPBadRequest"
	case kind == "":
		return webobError(r)
	}
	return object{"NeutronError": object{"type": kind, "message": r.message, "detail": ""}}
}

// faultError is shared by Nova and Cinder.
func faultError(r *refusal) any {
	name, body := "computeFault", object{"code": r.status, "message": r.message}
	switch r.status {
	case http.StatusBadRequest:
		name = "badRequest"
	case http.StatusForbidden:
		name = "forbidden"
	case http.StatusNotFound:
		name = "itemNotFound"
	case http.StatusConflict:
		name = "conflictingRequest"
	case http.StatusRequestEntityTooLarge:
		name, body["retryAfter"] = "overLimit", "0"
	}
	return object{name: body}
}
