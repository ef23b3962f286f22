package models

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// WebhookEvents lists what a webhook may ask for, so that a slip is refused and not waited for in vain.
var WebhookEvents = strings.Fields(`
	request.* request.accepted request.approval_wanted request.approved request.rejected request.started request.waiting
	request.admitted request.hurried request.rolling_back request.succeeded request.failed request.cancelled
	resource.* resource.pending resource.deferred resource.provisioning resource.ready resource.updating resource.degraded
	resource.failed resource.deleting resource.deleted resource.bound resource.power resource.drifted resource.recovered
	resource.changed_outside resource.upkeep_refused resource.lease_ending resource.lease_ended
	resource.lease_changed resource.lease_hindered resource.lease_postponed resource.locked resource.unlocked
	pool.* pool.scaled pool.statistics_missing pool.statistics_read
	member.* member.added member.changed member.removed invitation.* invitation.created invitation.revoked
	token.* token.created token.adopted token.suspended token.revoked team.* team.changed team.linked team.unlinked
	credentials.* credentials.read broker.* broker.called
	webhook.* webhook.created webhook.changed webhook.rotated webhook.resent webhook.disabled webhook.deleted
`)

// apply returns a few words for each thing that has changed.
func (w *Webhook) apply(change WebhookChange, by string, guard egress.Guard) (done []string, err error) {
	var faults Faults
	// The name is in events, which viewers read, so it does not default to any part of the URL.
	if name := cmp.Or(strings.TrimSpace(*cmp.Or(change.Name, &w.Name)), "webhook-"+w.ID[len(w.ID)-4:]); name != w.Name {
		if err := spec.CheckText(name, 63); err != nil {
			faults.Add("name", "%v", err)
		}
		w.Name, done = name, append(done, "new name")
	}
	if change.URL != nil {
		text := strings.TrimSpace(*change.URL)
		if w.Origin, err = originOf(text, guard); err != nil {
			faults.Add("url", "%v", err)
		} else if text != w.URL.Reveal() {
			w.URL, done = infra.Secret(text), append(done, "new URL")
			w.forgetTrouble()
		}
	}
	if change.Events != nil {
		events := slices.Compact(slices.Sorted(slices.Values(*change.Events)))
		for _, name := range events {
			if !slices.Contains(WebhookEvents, name) {
				faults.Add("events", "has %q, which is no type of event%s", infra.Clip(name), infra.Suggest(name, WebhookEvents))
			}
		}
		if !slices.Equal(events, w.Events) {
			w.Events, done = events, append(done, "other events")
		}
	}
	if turnsOn := change.Enabled != nil && *change.Enabled && !w.Enabled; (turnsOn || change.URL != nil) && w.Keeper != by {
		w.Keeper, done = by, append(done, "now kept by "+by)
	}
	if change.Enabled != nil && *change.Enabled != w.Enabled {
		w.Enabled, done = *change.Enabled, append(done, map[bool]string{true: "turned on", false: "turned off"}[*change.Enabled])
		w.forgetTrouble()
	}
	return done, faults.Err()
}

func (w *Webhook) forgetTrouble() { w.Problem, w.FailingSince, w.RestUntil = "", nil, nil }

// originOf checks a webhook's URL, and never quotes it. An address that is spelled out is refused
// here as a courtesy: the check that counts is made when connecting.
func originOf(text string, guard egress.Guard) (string, error) {
	if text == "" {
		return "", errors.New("is required")
	} else if err := spec.CheckText(text, 2000); err != nil {
		return "", err
	}
	target, err := url.Parse(text)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" || strings.Contains(text, " ") {
		return "", errors.New("must be an address such as https://hooks.example.org/slipway")
	}
	if port, err := strconv.ParseUint(cmp.Or(target.Port(), "80"), 10, 16); err != nil || port == 0 {
		return "", errors.New("must have a port from 1 to 65535")
	}
	if address, err := netip.ParseAddr(target.Hostname()); err == nil {
		if err := guard.Check(address); err != nil {
			return "", err
		}
	}
	return target.Scheme + "://" + target.Host, nil
}

func (w *Webhook) wants(event *Event) bool {
	subject, _, _ := strings.Cut(event.Type, ".")
	return event.TeamID == w.TeamID && event.Type != EventObjectChanged &&
		(len(w.Events) == 0 || slices.Contains(w.Events, event.Type) || slices.Contains(w.Events, subject+".*"))
}
