package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// deleteVolume does so in the cloud, behind the portal's back.
func deleteVolume(t *testing.T, id string) {
	t.Helper()
	call := func(method, url, token, body string) *httptest.ResponseRecorder {
		t.Helper()
		request, answer := httptest.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)), httptest.NewRecorder()
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Auth-Token": {token}}
		if cloud.ServeHTTP(answer, request); answer.Code >= 300 {
			t.Fatalf("%s %s: %d: %s", method, url, answer.Code, answer.Body)
		}
		return answer
	}
	signedIn := call(http.MethodPost, "/identity/v3/auth/tokens", "", `{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"name": "demo", "password": "lab-secret", "domain": {"name": "Default"}}}},
		"scope": {"project": {"name": "demo", "domain": {"name": "Default"}}}}}`)
	var reply struct {
		Token struct {
			Catalog []struct {
				Type      string
				Endpoints []struct{ URL string }
			}
		}
	}
	must(t, json.Unmarshal(signedIn.Body.Bytes(), &reply))
	for _, service := range reply.Token.Catalog {
		if service.Type == "volumev3" {
			call(http.MethodDelete, service.Endpoints[0].URL+"/volumes/"+id, signedIn.Header().Get("X-Subject-Token"), "")
		}
	}
}
