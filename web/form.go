package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// form is what a person has typed, and what is wrong with it.
type form struct {
	url.Values
	// refusal is nil until the form is refused. Its faults are located by the names of fields.
	refusal *models.Error
}

// newForm returns a form that holds these values, which may be nil.
func newForm(values url.Values) *form {
	if values == nil {
		values = url.Values{}
	}
	return &form{Values: values}
}

// refuse keeps err to be shown in the form, and reports whether it is a refusal. If not, it is nil
// or the handler's to return.
func (f *form) refuse(err error) bool {
	refusal, ok := errors.AsType[*models.Error](err)
	if ok {
		f.refusal = refusal
	}
	return ok
}

// status is what to answer with when showing the form.
func (f *form) status() int {
	if f.refusal == nil {
		return http.StatusOK
	}
	return f.refusal.Code.Status()
}

// fault is what is wrong with a field, if anything.
func (f *form) fault(name string) string {
	if f.refusal != nil {
		for _, fault := range f.refusal.Faults {
			if fault.Location == name {
				return fault.Message
			}
		}
	}
	return ""
}

func (f *form) faulty(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.fault(name) != "" })
}

func (f *form) holds(name, value string) bool { return slices.Contains(f.Values[name], value) }

// previewing reports whether a script has sent the form only to have it shown again.
func (f *form) previewing() bool { return f.Get("intent") == "preview" }

// idempotency makes a double click one request, by the form's hidden key. What was typed is part of
// it, so that going back and sending something else makes another.
func (f *form) idempotency(route string) models.Idempotency {
	if f.Get("key") == "" {
		return models.Idempotency{}
	}
	digest := spec.Hash([]any{route, f.Values})
	return models.Idempotency{Key: "form:" + digest, Digest: digest}
}

// ticked is what a checkbox that stands alone sends.
const ticked = "on"

func (f *form) tick(name string, on bool) {
	if f.Del(name); on {
		f.Set(name, ticked)
	}
}

// etag is that of the resource which the form was shown for. Without one it matches nothing, where an
// empty condition would match a namesake too.
func (f *form) etag() string { return cmp.Or(strings.TrimSpace(f.Get("etag")), `""`) }
