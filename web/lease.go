package web

import (
	"net/http"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

// loadLease comes after loadServers, as an expired server offers less.
func (v *visit) loadLease(view *resourceView) (err error) {
	if view.holder, err = v.db.Leaseholder(view.Resource); err != nil {
		return err
	}
	for _, s := range append([]*serverView{view.server}, view.serverParts...) {
		if s != nil {
			s.expired = view.holder.Lease.Expired()
		}
	}
	return nil
}

// controlLease extends, locks or unlocks, and leads back to the page that the button was on.
func (s *site) controlLease(v *visit) error {
	back := resourceRoute(v.team.Name, v.Param("name"))
	if v.Request.Method != http.MethodPost {
		return v.redirect(back)
	}
	f, err := v.posted()
	if err != nil {
		return err
	}
	order := intake.Order{
		Action: models.Action(f.Get("intent")), Items: []intake.Item{{Name: v.Param("name"), IfMatch: f.etag()}},
		ExpiresAt: strings.TrimSpace(f.Get("expires_at")), Idempotency: f.idempotency(v.Request.URL.Path),
	}
	if !order.Action.OnLease() {
		return errNoIntent
	}
	if f.Has("expires_at") && order.ExpiresAt == "" {
		order.Faults.Add("expires_at", "needs a duration such as 7d, a date or never")
	}
	switch _, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, order); {
	case f.refuse(err):
		return s.showResource(v, f)
	case err != nil:
		return err
	case f.Has("on_overview"):
		return v.redirect(teamRoute(v.team.Name))
	default:
		return v.redirect(back)
	}
}

// canExtend reports whether one click would give the resource, which has no parent, more time.
func (f *frame) canExtend(r *models.Resource, now time.Time) bool {
	return f.can(models.Member) && !r.Doomed && r.Lease.Runs() && f.team.Leases.Extended(r, now).After(*r.Lease.ExpiresAt)
}

// lockObjection says why the visitor may not lock the resource or, if it is locked, unlock it.
func (v resourceView) lockObjection() error {
	if v.Lease.Lock != nil {
		return intake.MayUnlock(v.actor, v.Resource)
	}
	return intake.MayLock(v.actor, v.team, v.Kind)
}
