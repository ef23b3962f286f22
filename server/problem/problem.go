// Package problem is the one shape of the API's errors, whichever layer refuses the call.
package problem

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

const mediaType = "application/problem+json"

// Problem is an error as RFC 9457 has it.
type Problem struct { //nolint:errname // the RFC's name, and the schema's
	Title  string      `json:"title"`
	Status int         `json:"status"`
	Code   models.Code `json:"code" example:"invalid" doc:"What programs branch on"`
	Detail string      `json:"detail" doc:"What to tell a person"`
	Errors []Fault     `json:"errors" doc:"Every field that is at fault"`
}

// Fault is what is wrong with one field.
type Fault struct {
	Location string `json:"location" example:"resources[2].spec.flavor"`
	Message  string `json:"message"`
	File     string `json:"file,omitempty" doc:"Which part of a multipart body it is in"`
	Line     int    `json:"line,omitempty" doc:"Where in the body it is"`
}

// New returns a problem that no field is at fault for.
func New(status int, code models.Code, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Code: code, Detail: detail, Errors: []Fault{}}
}

// Internal is the answer to a failure of our own, whose text only the log gets.
func Internal() *Problem {
	return New(http.StatusInternalServerError, "internal", "Slipway failed, and its log says why. Try again, with the same Idempotency-Key.")
}

// Of returns what the caller may be told of an error, or nil if that is nothing.
func Of(err error) *Problem {
	refusal := models.Public(err)
	if refusal == nil {
		return nil
	}
	p := New(refusal.Code.Status(), refusal.Code, refusal.Message)
	for _, fault := range refusal.Faults {
		p.Errors = append(p.Errors, Fault{Location: fault.Location, Message: fault.Message})
	}
	if located, ok := errors.AsType[*datafile.Error](err); ok {
		for i, line := range located.Lines {
			p.Errors[i].Line = line
		}
		for i, file := range located.Files {
			p.Errors[i].File = file
		}
	}
	return p
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return mediaType }

// GetHeaders implements huma.HeadersError.
func (p *Problem) GetHeaders() http.Header {
	header := http.Header{}
	switch p.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer realm="Slipway"`)
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", models.OutageRetryAfter)
	}
	return header
}

// Write answers with the problem.
func (p *Problem) Write(w http.ResponseWriter) {
	maps.Copy(w.Header(), p.GetHeaders())
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // it fails only if the client has gone
}
