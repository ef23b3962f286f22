package web

import (
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/visitor"
)

type diagnosisView struct {
	*form
	server *serverView
	from   reach.Origin
	checks reach.Diagnosis
	// working is set while a request is at work on the server, its network, its groups or its address.
	working bool
	command string
}

// diagnose shows why a server cannot be reached, has its state read again, or sends the fix.
func (s *site) diagnose(v *visit) (err error) {
	view := diagnosisView{form: newForm(v.Request.URL.Query())}
	if view.server, err = v.namedServer(); err != nil {
		return err
	}
	posted := v.Request.Method == http.MethodPost
	if posted {
		if view.form, err = v.posted(); err != nil {
			return err
		}
	}
	if view.from, err = reach.OriginOf(view.Get("from"), visitor.Address(v.ctx)); view.refuse(err) {
		view.from, _ = reach.OriginOf("", visitor.Address(v.ctx))
	}
	evidence, err := reach.Gather(v.db, v.actor, view.server.Resource, view.from)
	if err != nil {
		return err
	}
	view.checks, view.command = reach.Diagnose(evidence), connectionTo(evidence.Server, v.clouds).command
	for _, r := range append(evidence.Groups, evidence.Server, evidence.Network) {
		view.working = view.working || r.State.Busy()
	}
	view.working = view.working || evidence.Address != nil && evidence.Address.State.Busy()
	if posted && view.refusal == nil {
		next, err := s.treat(v, view)
		if err == nil {
			return v.redirect(next)
		}
		if !view.refuse(err) {
			return err
		}
	}
	v.source = view.route()
	return v.show(view.status(), "Why can't I connect to "+view.server.Name+"?", diagnosisPage(view))
}

// treat does what a button asks, and returns where to go next.
func (s *site) treat(v *visit, view diagnosisView) (string, error) {
	switch view.Get("intent") {
	case "check":
		_, err := s.submitAction(v, view.form, infra.Refresh)
		if err == nil && view.server.offers(infra.ConsoleLog) {
			_, err = s.submitAction(v, view.form, infra.ConsoleLog)
		}
		return view.route(), err
	case "fix":
		// Only the fix that was shown is sent. If there is another by now, or none, the page shows that.
		fix := view.fix()
		if fix == nil || fix.Order == nil || fingerprint(fix) != view.Get("fix") {
			return view.route(), nil
		}
		fix.Order.Idempotency = view.idempotency(v.Request.URL.Path)
		_, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, *fix.Order)
		if lossesIn(err) != nil && fix.Order.Action == models.ActionRepair {
			return resourceRoute(v.team.Name, fix.Resource) + "/repair", nil
		}
		return view.route(), err
	default:
		return "", errNoIntent
	}
}

// fix is that of the first thing that is wrong. There is none while an earlier one may be at work.
func (v diagnosisView) fix() *reach.Fix {
	if wrong := v.checks.First(reach.Wrong); wrong != nil && !v.working && v.server.atRest() {
		return wrong.Fix
	}
	return nil
}

func fingerprint(fix *reach.Fix) string {
	return spec.Hash([]string{fix.Summary, fix.Resource, fix.Order.Items[0].IfMatch})
}

func (v diagnosisView) given() string {
	if !v.from.Given {
		return ""
	}
	return v.from.Address.String()
}

func (v diagnosisView) route() string {
	return withQuery(v.server.route()+"/diagnosis", "from", v.given())
}

// originNote says which address the rules were held against, and how far that can be trusted.
func (v diagnosisView) originNote() string {
	switch address := v.from.Address; {
	case v.from.Given:
		return "The rules are checked for " + address.String() + ", as you asked."
	case v.from.Sure():
		return "The rules are checked for " + address.String() + ", which your browser came from."
	case !address.IsValid():
		return "Slipway cannot tell your address. Give the one that you connect from."
	case address.Is6() && !address.IsLoopback():
		return "Your browser came from " + address.String() + ", but servers are reached by IPv4. Give the IPv4 address that you connect from."
	default:
		return "Your browser came from " + address.String() + ". That is a private or loopback address, so it is probably not what the cloud sees: " +
			"give the one that you connect from. If it is a proxy's, an admin can list that among the trusted proxies."
	}
}
