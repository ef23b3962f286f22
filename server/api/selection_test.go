package api_test

import (
	"net/http"
	"testing"
)

func TestAnActionTakesALabel(t *testing.T) {
	p := newPortal(t)
	p.build()
	post := func(query string, headers ...string) reply {
		return p.call(http.MethodPost, requests+"?"+query, "", headers...)
	}

	post("action=stop&label=tier").refused(http.StatusUnprocessableEntity, "invalid", "data")
	post("action=delete&label=teir").refused(http.StatusUnprocessableEntity, "invalid", "label")
	post("action=delete&label=").is(http.StatusUnprocessableEntity)
	post("action=delete&kind=server").refused(http.StatusUnprocessableEntity, "invalid", "kind")
	post("label=tier").refused(http.StatusUnprocessableEntity, "invalid", "action")
	p.call(http.MethodPost, requests+"?action=delete&label=tier", environment).refused(http.StatusUnprocessableEntity, "invalid", "body")

	post("action=stop&label=tier&kind=server").is(http.StatusAccepted).has("action", "stop").has("resources.0.name", "web")
	p.Settle()
	first := post("action=delete&label=tier", "Idempotency-Key: once").is(http.StatusAccepted).text("id")
	p.Settle()
	post("action=delete&label=tier", "Idempotency-Key: once").is(http.StatusOK).has("id", first)
	p.get(resources).has("items.0.name", "net").lacks(`"web"`).lacks(`"data"`)
	p.get(requests+"?label=tier=db&q=delete").has("items.0.id", first).lacks(`"stop"`)
}
