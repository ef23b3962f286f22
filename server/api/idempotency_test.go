package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const key = "Idempotency-Key: one"

func TestARepeatGetsTheFirstRequest(t *testing.T) {
	p := newPortal(t)
	p.call("PUT", resources+"/data?dry_run=true", volume, key).is(200)
	first := p.call("PUT", resources+"/data", volume, key, "If-None-Match: *").is(202).text("id")
	p.call("PUT", resources+"/data", volume, key, "If-None-Match: *").is(202).has("id", first)
	p.Settle()
	p.call("PUT", resources+"/data", volume, key, "If-None-Match: *").is(200).has("id", first).has("state", "succeeded")
	p.get(requests).has("items.*.id", []any{first})

	// A key is its sender's own, and lasts a day.
	p.as(models.Member).call("PUT", resources+"/data", volume, key).is(200).lacks(first)
	p.Clock.Step(25 * time.Hour)
	p.call("PUT", resources+"/data", volume, key).is(200).lacks(first)
}

func TestAKeyIsForOneCall(t *testing.T) {
	p := newPortal(t)
	request := p.call("PUT", resources+"/data", volume, key).is(202).request()
	for _, other := range [][3]string{
		{"PUT", resources + "/data", strings.Replace(volume, "1", "2", 1)},
		{"PUT", resources + "/other", volume},
		{"DELETE", resources + "/data", ""},
		{"POST", request + "/cancel", ""},
		{"POST", "/teams", `{"name": "blue"}`},
	} {
		p.call(other[0], other[1], other[2], key).refused(422, "invalid", "Idempotency-Key")
	}
	p.call("PUT", resources+"/data", volume, key+strings.Repeat("e", 255)).refused(422, "invalid", "Idempotency-Key")
}

func TestARepeatedDeleteSparesANamesake(t *testing.T) {
	p := newPortal(t)
	p.call("PUT", resources+"/data", volume).is(202)
	deletion := p.call("DELETE", resources+"/data", "", key).is(202).text("id")
	p.Settle()
	p.call("PUT", resources+"/data", volume).is(202)
	p.call("DELETE", resources+"/data", "", key).is(200).has("id", deletion)
	p.get(resources+"/data").has("state", "pending")
}

func TestASecretIsNeverReplayed(t *testing.T) {
	p := newPortal(t)
	for _, test := range []struct{ path, body, secret string }{
		{"/teams/default/tokens", `{"name": "ci", "role": "member"}`, "token"},
		{"/teams/default/invitations", `{"role": "member"}`, "url"},
	} {
		first := p.call("POST", test.path, test.body, key+test.secret).is(201)
		first.text(test.secret)
		p.call("POST", test.path, test.body, key+test.secret).is(201).has("id", first.text("id")).has(test.secret, missing)
		p.get(test.path).has("items.*.id", []any{first.text("id")}).has("items.0."+test.secret, missing)

		one := test.path + "/" + first.text("id")
		p.call("DELETE", one, "", key+one).is(204)
		p.call("DELETE", one, "", key+one).is(204)
		p.call("DELETE", one, "").refused(404, "not_found")
	}
}
