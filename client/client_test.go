package client_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestOnlyThePortalSaysThatAResourceIsGone(t *testing.T) {
	for i, missing := range []http.HandlerFunc{
		refusal(404, `{"code": "resource_not_found"}`),
		refusal(404, `{"code": "not_found"}`), refusal(404, `{"title": "Not Found"}`), answer(410, ""), http.NotFound,
	} {
		_, err := newPortal(t, missing).Team("red").Resource(t.Context(), "web")
		want(t, err.Error(), client.IsGone(err), i == 0)
	}
}

func TestAnUnknownKindSurvivesARoundTrip(t *testing.T) {
	const definition = `"name":"q","kind":"queue","spec":{"depth":9007199254740993},"labels":{"a":"b"}`
	const read = `{` + definition + `,"region":null,"state":"ready","novel":true}`
	p := newPortal(t, answer(200, read, "ETag", `"q.1"`), answer(202, running))
	resource, err := p.Team("red").Resource(t.Context(), "q")
	must(t, err)
	want(t, "JSON", string(resource.JSON()), read)
	if _, err := resource.TypedSpec(); err == nil {
		t.Error("an unknown kind has a typed spec")
	}
	_, err = p.Team("red").Put(t.Context(), resource.Definition, client.Options{IfMatch: resource.ETag, Timeout: time.Minute})
	must(t, err)
	put := p.calls[1]
	want(t, "route", put.Method+" "+put.RequestURI, "PUT /sub/api/v1/teams/red/resources/q")
	want(t, "body", put.body, `{`+definition+`,"timeout":"1m0s"}`)
	want(t, "If-Match", put.Header.Get("If-Match"), `"q.1"`)
	want(t, "Authorization", put.Header.Get("Authorization"), "Bearer secret")
}

func TestATypedSpecSurvivesARoundTrip(t *testing.T) {
	volume, err := client.Define("data", &spec.Volume{SizeGB: 3})
	must(t, err)
	typed, err := volume.TypedSpec()
	must(t, err)
	want(t, "size", typed.(*spec.Volume).SizeGB, 3)
}

func TestAListReadsPagesAsItNeedsThem(t *testing.T) {
	first := answer(200, `{"items": [{"name": "a"}], "next": "a"}`)
	p := newPortal(t, first, answer(200, `{"items": [{"name": "b"}], "next": null}`), first)
	resources := p.Team("red").Resources(t.Context(), client.ResourceFilter{Labels: []string{"a=b&c", "d"}})
	all, err := client.Collect(resources)
	must(t, err)
	want(t, "names", all[0].Name+all[1].Name, "ab")
	want(t, "second query", p.calls[1].URL.RawQuery, "cursor=a&label=a%3Db%26c&label=d")
	for range resources {
		break
	}
	want(t, "calls", len(p.calls), 3)
	want(t, "query of a second loop", p.calls[2].URL.RawQuery, p.calls[0].URL.RawQuery)
}

func TestAFileIsSentAsItIs(t *testing.T) {
	p := newPortal(t, refusal(422, `{"code": "invalid", "detail": "No.", "errors": [{"location": "x", "message": "is odd (line 2)", "line": 2}]}`))
	const content = "\xff\xfea\x00\r\x00\n\x00"
	_, err := p.Team("red").Plan(t.Context(), client.Order{
		Action: client.ActionDelete, Files: []client.File{{Name: "a.yaml", Content: []byte(content)}}, Options: client.Options{Keep: true},
	})
	want(t, "error", err.Error(), "No.\na.yaml:2: x: is odd")
	want(t, "body", p.calls[0].body, content)
	want(t, "query", p.calls[0].URL.RawQuery, "action=delete&dry_run=true&keep=true")
}

func TestANameCannotLeadToAnotherRoute(t *testing.T) {
	p := newPortal(t, refusal(404, `{"code": "resource_not_found"}`))
	for _, name := range []string{"", "..", "web/credentials", "web?x#y"} {
		if _, err := p.Team("red").Resource(t.Context(), name); err == nil {
			t.Errorf("%q was read", name)
		}
	}
	want(t, "calls", len(p.calls), 1)
	want(t, "route", p.calls[0].RequestURI, "/sub/api/v1/teams/red/resources/web%3Fx%23y")
}

func TestAnOptionThatCannotGoWithAFileIsRefused(t *testing.T) {
	p := newPortal(t, func(http.ResponseWriter, *http.Request) { t.Error("the order was sent without its option") })
	for _, options := range []client.Options{{Hard: true}, {Lines: 5}, {Image: "debian-12"}, {ExpiresAt: "1h"}} {
		order := client.Order{Files: []client.File{{Content: []byte("name: web")}}, Options: options}
		if _, err := p.Team("ops").Submit(t.Context(), order); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
}
