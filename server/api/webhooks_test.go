package api_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

// The tests' portal has no sender, so nothing is connected to.
const webhooks = "/teams/default/webhooks"

func TestAWebhooksSecretsAreShownOnce(t *testing.T) {
	p := newPortal(t).as(models.Owner)
	const body = `{"name": "chat", "url": "https://ci:hunter2@hooks.invalid/hunter2?key=hunter2", "events": ["webhook.*"]}`
	made := p.call("POST", webhooks, body, "Idempotency-Key: one").is(201).has("origin", "https://hooks.invalid").lacks("hunter2")
	path := webhooks + "/" + made.text("id")
	p.call("POST", webhooks, body, "Idempotency-Key: one").is(201).has("id", made.text("id")).lacks("whsec_")
	if rotated := p.call("POST", path+"/rotate", "").is(200).text("secret"); !strings.HasPrefix(rotated, "whsec_") || rotated == made.text("secret") {
		t.Errorf("the new secret is %q", rotated)
	}
	p.call("PATCH", path, `{"enabled": false}`).is(200).has("name", "chat").has("events", []any{"webhook.*"}).lacks("whsec_")
	for _, route := range []string{webhooks, path, path + "/deliveries", "/events"} {
		p.get(route).lacks("whsec_").lacks("hunter2")
	}

	p.call("POST", path+"/test", "").refused(409, "conflict")
	p.call("PATCH", path, `{"enabled": true, "events": []}`).is(200).has("events", []any{})
	failed := p.get(path+"/deliveries?state=failed").has("items.*.payload.type", []any{"webhook.rotated", "webhook.created"})
	p.call("POST", path+"/deliveries/"+failed.text("items.0.id")+"/resend", "").is(202).has("state", "pending")
	p.call("POST", path+"/deliveries/none/resend", "").refused(404, "not_found")
	if resent := p.call("POST", path+"/resend", "").is(202).Body.String(); !strings.Contains(resent, `"resent":1`) {
		t.Errorf("got %s", resent)
	}
	p.call("DELETE", path, "").is(204)
	p.call("GET", path+"/deliveries", "").refused(404, "not_found")
}

func TestABadWebhookIsRefused(t *testing.T) {
	p := newPortal(t)
	for _, url := range []string{"", "hunter2", "ftp://hooks.invalid/hunter2", "https:///hunter2", "https://hooks.invalid:0/hunter2", "http://10.0.0.1/hunter2", "http://[::1]/hunter2"} {
		p.call("POST", webhooks, `{"url": "`+url+`"}`).refused(422, "invalid", "url").lacks("hunter2")
	}
	p.call("POST", webhooks, `{"name": "a\nb", "events": ["request.succeded"]}`).refused(422, "invalid", "name", "url", "events")
	for range 10 {
		p.call("POST", webhooks, `{"url": "https://hooks.invalid"}`).is(201)
	}
	p.call("POST", webhooks, `{"url": "https://hooks.invalid"}`).refused(409, "limit_exceeded")
}
