package orderfile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Options is what a file may say about how its request is carried out.
type Options struct {
	Timeout      string `json:"timeout,omitempty" example:"15m" doc:"Such as 90s, 15m or 7d; that of the slowest kind unless set"`
	OnFailure    string `json:"on_failure,omitempty" enum:"keep,rollback" doc:"Whether what an apply did before it failed stays, as it does unless set, or is undone"`
	AllowReplace bool   `json:"allow_replace,omitempty" doc:"Let an update destroy data or an address"`
}

// Intent is what a file for any number of resources may say about what is done to them.
type Intent struct {
	Action  models.Action `json:"action,omitempty" enum:"apply,delete,repair,rotate,start,stop,shelve,unshelve,rebuild,reboot,rescue,unrescue,console_log,console,refresh,extend,lock,unlock" doc:"apply unless set"`
	Cascade bool          `json:"cascade,omitempty" doc:"Let a delete take along the resources that use these"`
	Keep    bool          `json:"keep,omitempty" doc:"Have a delete forget the resources, and leave their objects in the cloud"`
	Particulars
}

// Particulars are what only one action takes.
type Particulars struct {
	Hard      bool   `json:"hard,omitempty" doc:"Have a reboot cut the power"`
	Lines     int    `json:"lines,omitempty" minimum:"1" maximum:"10000" doc:"How many of its last lines console_log reads; 1000 unless set"`
	Image     string `json:"image,omitempty" doc:"What a rebuild boots; the server's own image unless set"`
	ExpiresAt string `json:"expires_at,omitempty" example:"7d" doc:"The new end for extend: a time, a date, a duration from now, or never. Unless set, the team's usual lease is added"`
}

// settings is all that a document says beside its resources.
type settings struct {
	Options
	Intent
}

// Imposed is settings that are given beside the files. Each that is set wins over theirs.
type Imposed settings

func (i Imposed) over(stated settings) settings {
	if i.Action != "" && i.Action != models.ActionApply {
		stated.OnFailure = "" // so that the file which made resources can also delete them
	}
	return settings{
		Options{cmp.Or(i.Timeout, stated.Timeout), cmp.Or(i.OnFailure, stated.OnFailure), i.AllowReplace || stated.AllowReplace},
		Intent{cmp.Or(i.Action, stated.Action), i.Cascade || stated.Cascade, i.Keep || stated.Keep, stated.Particulars},
	}
}

// settle takes in one document's settings. What can destroy something is never extended to a
// document that did not ask for it, as it would be when two files are joined.
func (r *orderReader) settle(stated settings) {
	stated = r.imposed.over(stated)
	stated.Action = cmp.Or(models.Action(strings.TrimSpace(string(stated.Action))), models.ActionApply)
	if stated.OnFailure = cmp.Or(strings.TrimSpace(stated.OnFailure), "keep"); stated.OnFailure != "keep" && stated.OnFailure != "rollback" {
		r.Faults.Add("on_failure", "must be keep or rollback")
	}
	if r.settings == nil {
		r.settings = &stated
		return
	}
	agree := func(field string, same bool) {
		if !same {
			r.Faults.Add(field, "differs between the documents, which make one request; say the same in each, or send them apart")
		}
	}
	r.settings.Timeout = cmp.Or(r.settings.Timeout, stated.Timeout)
	agree("timeout", stated.Timeout == "" || stated.Timeout == r.settings.Timeout)
	agree("action", stated.Action == r.settings.Action)
	agree("allow_replace", stated.AllowReplace == r.settings.AllowReplace)
	agree("cascade", stated.Cascade == r.settings.Cascade)
	agree("action", stated.Particulars == r.settings.Particulars)
	agree("keep", stated.Keep == r.settings.Keep)
	agree("on_failure", stated.OnFailure == r.settings.OnFailure)
}

func (r *orderReader) file() *File {
	order := intake.Order{
		Action: r.settings.Action, Items: r.items, Timeout: Timeout(r.settings.Timeout, &r.Faults), AllowReplace: r.settings.AllowReplace,
		RollBack: r.settings.OnFailure == "rollback", Cascade: r.settings.Cascade, Keep: r.settings.Keep,
		Hard: r.settings.Hard, Lines: r.settings.Lines, Image: r.settings.Image, ExpiresAt: r.settings.ExpiresAt,
	}
	if order.Cascade && order.Action != models.ActionDelete {
		r.Faults.Add("cascade", "has no use unless the action is delete")
	}
	if slices.Contains(models.AskedActions, order.Action) {
		for i := range order.Items {
			order.Items[i].Spec = nil // these go by the stored spec, whatever the file holds
		}
	}
	order.Faults = r.Faults
	return &File{Order: order, lines: r.Lines}
}

// Timeout reads the field "timeout", which may be left out.
func Timeout(text string, faults *models.Faults) time.Duration {
	if text == "" {
		return 0
	}
	timeout, err := spec.ParseDuration(text)
	if err != nil {
		faults.Add("timeout", "must be a duration with its unit, such as 90s, 15m or 7d")
	}
	return timeout
}
