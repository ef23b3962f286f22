// Package problem refuses an API request before it reaches the API's own handlers, in their format.
package problem

import (
	"encoding/json"
	"net/http"

	"github.com/slipway-portal/slipway/models"
)

type fault struct {
	Location string `json:"location"`
	Message  string `json:"message"`
}

// Write answers with an RFC 9457 problem.
func Write(w http.ResponseWriter, status int, refusal *models.Error) {
	body := struct {
		Title  string      `json:"title"`
		Status int         `json:"status"`
		Code   models.Code `json:"code"`
		Detail string      `json:"detail"`
		Errors []fault     `json:"errors"`
	}{Title: http.StatusText(status), Status: status, Code: refusal.Code, Detail: refusal.Message, Errors: []fault{}}
	for _, f := range refusal.Faults {
		body.Errors = append(body.Errors, fault(f))
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Bearer realm="Slipway"`)
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
