package orderfile

import (
	"cmp"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Options is what a file may say about how its request is carried out.
type Options struct {
	Timeout      string `json:"timeout,omitempty" example:"15m" doc:"Such as 90s, 15m or 7d; that of the slowest kind unless set"`
	OnFailure    string `json:"on_failure,omitempty" enum:"keep" doc:"What was made before a failure stays"`
	AllowReplace bool   `json:"allow_replace,omitempty" doc:"Let an update destroy data or an address"`
}

// Intent is what a file for any number of resources may say about what is done to them.
type Intent struct {
	Action  models.Action `json:"action,omitempty" enum:"apply,delete" doc:"apply unless set"`
	Cascade bool          `json:"cascade,omitempty" doc:"Let a delete take along the resources that use these"`
}

// settings is all that a document says beside its resources.
type settings struct {
	Options
	Intent
}

// settle takes in one document's settings. What can destroy something is never extended to a
// document that did not ask for it, as it would be when two files are joined.
func (r *orderReader) settle(stated settings) {
	stated.Action = cmp.Or(models.Action(strings.TrimSpace(string(stated.Action))), models.ActionApply)
	if onFailure := strings.TrimSpace(stated.OnFailure); onFailure != "" && onFailure != "keep" {
		r.faults.Add("on_failure", "must be keep: what was made before a failure stays until it is deleted")
	}
	if r.settings == nil {
		r.settings = &stated
		return
	}
	agree := func(field string, same bool) {
		if !same {
			r.faults.Add(field, "differs between the documents, which make one request; say the same in each, or send them apart")
		}
	}
	r.settings.Timeout = cmp.Or(r.settings.Timeout, stated.Timeout)
	agree("timeout", stated.Timeout == "" || stated.Timeout == r.settings.Timeout)
	agree("action", stated.Action == r.settings.Action)
	agree("allow_replace", stated.AllowReplace == r.settings.AllowReplace)
	agree("cascade", stated.Cascade == r.settings.Cascade)
}

func (r *orderReader) file() *File {
	order := intake.Order{Action: r.settings.Action, Items: r.items, AllowReplace: r.settings.AllowReplace, Cascade: r.settings.Cascade}
	if r.settings.Timeout != "" {
		var err error
		if order.Timeout, err = spec.ParseDuration(r.settings.Timeout); err != nil {
			r.faults.Add("timeout", "must be a duration with its unit, such as 90s, 15m or 7d")
		}
	}
	if order.Cascade && order.Action == models.ActionApply {
		r.faults.Add("cascade", "has no use unless the action is delete")
	}
	order.Faults = r.faults
	return &File{Order: order, lines: r.lines}
}
