package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAProjectComesAndGoesThroughTheBroker(t *testing.T) {
	asOperator(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		var token struct{ Token string }
		p.api(http.MethodPost, "/teams/default/tokens", `{"name": "platform", "role": "member"}`, &token, "Content-Type: application/json")
		const service, plan = "b1c93e33-6583-5b7f-9c41-22c3d7c92b6c", "3cb6ea74-6ae8-5078-bdf4-b0ee70dcf9f6" // project/standard
		broker := func(method, path string, async bool) (reply struct {
			State, Description string
			Credentials        struct {
				ID      string `json:"application_credential_id"`
				Secret  string `json:"application_credential_secret"`
				AuthURL string `json:"auth_url"`
				User    string `json:"user_id"`
				Outputs outputs
			}
		},
		) {
			t.Helper()
			call(t, method, fmt.Sprintf("%s/broker/v2/service_instances/%s?service_id=%s&plan_id=%s&accepts_incomplete=%t", p.url, path, service, plan, async),
				http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte("default:"+token.Token))}, "X-Broker-Api-Version": {"2.17"}},
				fmt.Appendf(nil, `{"service_id": %q, "plan_id": %q, "organization_guid": "o", "space_guid": "s"}`, service, plan), &reply)
			return reply
		}
		finish := func(method, path string) {
			t.Helper()
			broker(method, path, true)
			eventually(t, "the operation has ended", func() bool { return broker(http.MethodGet, path+"/last_operation", false).State != "in progress" })
			if last := broker(http.MethodGet, path+"/last_operation", false); last.State != "succeeded" {
				t.Fatal(last.Description)
			}
		}

		finish(http.MethodPut, "one")
		finish(http.MethodPut, "one/service_bindings/app")
		bound := broker(http.MethodGet, "one/service_bindings/app", false).Credentials
		signIn := func() int {
			answer, _ := signInWithCredential(t, bound.AuthURL, bound.ID, bound.Secret)
			return answer.StatusCode
		}
		if status := signIn(); status != http.StatusCreated {
			t.Errorf("while it is bound, Keystone answers %d", status)
		}
		finish(http.MethodDelete, "one/service_bindings/app")
		if status := signIn(); status != http.StatusUnauthorized && status != http.StatusNotFound {
			t.Errorf("once it is unbound, Keystone answers %d", status)
		}

		finish(http.MethodDelete, "one")
		project := bound.Outputs["project_id"]
		left := append(c.list("identity", "/projects", "projects", project), c.list("identity", "/users", "users", bound.User)...)
		for _, noun := range []string{"networks", "routers", "ports", "security_groups"} {
			left = append(left, c.list("network", "/"+strings.ReplaceAll(noun, "_", "-"), noun, project)...)
		}
		if len(left) > 0 {
			t.Errorf("left in the cloud: %v", left)
		}
	})
}
