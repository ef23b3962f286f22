package web

import (
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

func (s *site) mountWebhooks(router *gin.Engine) {
	const route = "/teams/:team/webhooks"
	router.GET(route, s.inTeam(models.Owner, s.webhooks))
	router.POST(route, s.inTeam(models.Owner, s.createWebhook))
	router.GET(route+"/:id", s.inTeam(models.Owner, s.webhook))
	router.POST(route+"/:id", s.inTeam(models.Owner, s.controlWebhook))
}

func webhookRoute(team, id string) string { return teamRoute(team, "webhooks", id) }

// webhookChange leaves the URL as it is unless one was typed, since the form cannot show it.
func (f *form) webhookChange() models.WebhookChange {
	change := models.WebhookChange{Name: new(f.Get("name")), Events: new(f.Values["events"])}
	if f.Get("url") != "" {
		change.URL = new(f.Get("url"))
	}
	return change
}

func (*site) webhooks(v *visit) error { return v.showWebhooks(newForm(nil)) }

func (v *visit) showWebhooks(f *form) error {
	page, err := v.db.Webhooks(v.team.ID, models.Paging{})
	if err != nil {
		return err
	}
	v.place = teamRoute(v.team.Name, "settings")
	return v.show(f.status(), "Webhooks", webhooksPage(v.team.Name, page.Items, f))
}

func (s *site) createWebhook(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	var made *models.Webhook
	err = s.Store.WriteTeam(v.ctx, v.team.ID, func(tx *models.Tx) (err error) {
		made, err = tx.CreateWebhook(v.actor, v.team, f.webhookChange(), s.Egress)
		return err
	})
	if f.refuse(err) {
		return v.showWebhooks(f)
	} else if err != nil {
		return err
	}
	return v.showWebhook(made.ID, answer{secret: made.Secret.Reveal()})
}

func (*site) webhook(v *visit) error { return v.showWebhook(v.Param("id"), answer{}) }

func (s *site) controlWebhook(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	id, intent, secret := v.Param("id"), v.Query("intent"), ""
	err = s.Store.WriteTeam(v.ctx, v.team.ID, func(tx *models.Tx) (err error) {
		switch intent {
		case "save":
			_, err = tx.ChangeWebhook(v.actor, v.team, id, f.webhookChange(), s.Egress)
		case "on", "off":
			_, err = tx.ChangeWebhook(v.actor, v.team, id, models.WebhookChange{Enabled: new(intent == "on")}, s.Egress)
		case "test":
			_, err = tx.TestWebhook(v.actor, v.team, id)
		case "resend":
			_, err = tx.Resend(v.actor, v.team, id, f.Get("delivery"))
		case "resend-failed":
			_, err = tx.ResendFailed(v.actor, v.team, id)
		case "rotate":
			var rotated *models.Webhook
			if rotated, err = tx.RotateWebhook(v.actor, v.team, id); err == nil {
				secret = rotated.Secret.Reveal()
			}
		case "delete":
			err = tx.DeleteWebhook(v.actor, v.team, id)
		default:
			err = errNoIntent
		}
		return err
	})
	switch {
	case intent == "save" && f.refuse(err):
		return v.showWebhook(id, answer{sent: f})
	case err != nil:
		return err
	case secret != "":
		return v.showWebhook(id, answer{secret: secret})
	case intent == "delete":
		return v.redirect(teamRoute(v.team.Name, "webhooks"))
	}
	return v.redirect(webhookRoute(v.team.Name, id))
}

type webhookView struct {
	*models.Webhook
	answer
	team, route, source string
	state               models.DeliveryState
	deliveries          models.Page[*models.Delivery]
}

func (v *visit) showWebhook(id string, a answer) (err error) {
	view := webhookView{answer: a, team: v.team.Name, route: webhookRoute(v.team.Name, id), state: models.DeliveryState(v.Query("state"))}
	if view.Webhook, err = v.db.Webhook(v.team.ID, id); err != nil {
		return err
	}
	if view.deliveries, err = v.db.Deliveries(id, view.state, models.Paging{Limit: 20, Cursor: v.Query("cursor")}); err != nil {
		return err
	}
	if view.sent == nil {
		view.sent = newForm(url.Values{"name": {view.Name}, "events": view.Events})
	}
	view.source = withQuery(withQuery(view.route, "state", string(view.state)), "cursor", v.Query("cursor"))
	v.source, v.place = view.source, teamRoute(v.team.Name, "settings")
	return v.show(view.sent.status(), view.Name, webhookPage(view))
}
