package broker

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

// refusal is an error as the specification has it.
type refusal struct {
	status      int
	Code        string `json:"error,omitempty"`
	Description string `json:"description"`
	aftermath
}

// aftermath is told only of an update or a deprovision that has failed.
type aftermath struct {
	InstanceUsable   *bool `json:"instance_usable,omitempty"`
	UpdateRepeatable *bool `json:"update_repeatable,omitempty"`
}

func (r *refusal) Error() string { return r.Description }

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, Description: fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func unprocessable(code, format string, args ...any) error {
	return &refusal{status: http.StatusUnprocessableEntity, Code: code, Description: fmt.Sprintf(format, args...)}
}

var errAsyncRequired = unprocessable("AsyncRequired", "This takes work in the cloud that is too slow to wait for. Send it again with accepts_incomplete=true.")

func concurrent(r *models.Resource) error {
	return unprocessable("ConcurrencyError", "%s is %s, by request %s. Try again when that has ended.", r.Name, r.State, r.LastRequestID)
}

// refusalOf returns what the platform may be told of an error, or nil if that is nothing.
func refusalOf(err error) *refusal {
	if own, ok := errors.AsType[*refusal](err); ok {
		return own
	}
	public := models.Public(err)
	if public == nil {
		return nil
	}
	r := &refusal{status: public.Code.Status(), Description: public.Message}
	switch r.status {
	case http.StatusUnprocessableEntity:
		r.status = http.StatusBadRequest
	case http.StatusConflict, http.StatusPreconditionFailed: // to a platform, these tell of an ID and of a version
		r.status = http.StatusUnprocessableEntity
	}
	for _, fault := range public.Faults {
		r.Description += " " + describeFault(fault)
	}
	return r
}

// describeFault locates a fault as in the platform's body, which is much like the spec of the order's one item.
func describeFault(fault models.Fault) string {
	at := strings.TrimPrefix(strings.TrimPrefix(fault.Location, "resources[0]"), ".")
	if at = strings.TrimPrefix(at, "spec."); at != "" {
		at += ": "
	}
	return at + strings.TrimSuffix(fault.Message, ".") + "."
}

// Refuse answers with an error. One that is not models.Public is told as a failure of our own.
func Refuse(w http.ResponseWriter, r *http.Request, err error) {
	told := cmp.Or(refusalOf(err), refuse(http.StatusInternalServerError, "Slipway failed, and its log says why. The call is safe to repeat."))
	switch told.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Basic realm="Slipway", charset="UTF-8"`)
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", models.OutageRetryAfter)
	}
	write(w, r, told.status, told)
}
