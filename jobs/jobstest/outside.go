package jobstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// Outside calls the cloud as someone else in the portal's project would, past Proxy and with none of
// Slipway's code. It returns the one object of the reply, such as the "port" or the first of the
// "ports", or nil for a 404. "{project}" in the path stands for the project's ID. Of Swift's reply it
// returns the headers.
func (p *Portal) Outside(method, path, body string) map[string]any {
	p.tb.Helper()
	reply := p.signedIn(method, path, body, nil)
	switch {
	case reply.Code == http.StatusNotFound:
		return nil
	case reply.Code >= http.StatusMultipleChoices:
		p.tb.Fatalf("%s %s: %d %s", method, path, reply.Code, reply.Body)
	case reply.Header().Get("X-Trans-Id") != "":
		headers := map[string]any{}
		for name := range reply.Header() {
			headers[name] = reply.Header().Get(name)
		}
		return headers
	case reply.Body.Len() > 0:
		var wrapped map[string]any
		p.must(json.Unmarshal(reply.Body.Bytes(), &wrapped))
		if wrapped["id"] != nil { // Designate wraps nothing
			return wrapped
		}
		for key, value := range wrapped {
			if list, ok := value.([]any); ok && len(list) > 0 && strings.HasSuffix(strings.Split(path, "?")[0], "/"+key) {
				value = list[0]
			}
			if object, ok := value.(map[string]any); ok {
				return object
			}
		}
	}
	return map[string]any{}
}

// OutsideInto is Outside for a GET whose whole reply is wanted.
func (p *Portal) OutsideInto(path string, reply any) {
	p.tb.Helper()
	p.must(json.Unmarshal(p.signedIn(http.MethodGet, path, "", nil).Body.Bytes(), reply))
}

// OutsideWith is Outside for a call to Swift, which takes its settings as headers.
func (p *Portal) OutsideWith(method, path string, header http.Header) {
	p.tb.Helper()
	if reply := p.signedIn(method, path, "", header); reply.Code >= http.StatusMultipleChoices {
		p.tb.Fatalf("%s %s: %d %s", method, path, reply.Code, reply.Body)
	}
}

func (p *Portal) signedIn(method, path, body string, header http.Header) *httptest.ResponseRecorder {
	p.tb.Helper()
	clouds, err := p.Read(p.ctx).Clouds()
	p.must(err)
	path = strings.ReplaceAll(path, "{project}", clouds.Named(CloudName).ProjectID)
	reply := p.send(method, path, body, header)
	if reply.Code == http.StatusUnauthorized {
		p.token = p.send(http.MethodPost, "/identity/v3/auth/tokens", fmt.Sprintf(`{"auth": {
			"identity": {"methods": ["password"], "password": {"user": {"name": %q, "password": %q, "domain": {"id": "default"}}}},
			"scope": {"project": {"name": %q, "domain": {"id": "default"}}}}}`, simcloud.User, simcloud.Password, simcloud.Project,
		), nil).Header().Get("X-Subject-Token")
		reply = p.send(method, path, body, header)
	}
	return reply
}

func (p *Portal) send(method, path, body string, header http.Header) *httptest.ResponseRecorder {
	reply, call := httptest.NewRecorder(), httptest.NewRequestWithContext(p.ctx, method, path, strings.NewReader(body))
	maps.Copy(call.Header, header)
	call.Header.Set("X-Auth-Token", p.token)
	call.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	p.Cloud.ServeHTTP(reply, call)
	return reply
}
