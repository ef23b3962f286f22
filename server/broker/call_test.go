package broker_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestSpecHeadersAndAuthentication(t *testing.T) {
	p := newPlatform(t)
	p.step("MUST answer 401 if authentication fails", func(t *testing.T) {
		for _, credentials := range []string{"default:wrong", "other:" + p.token, ":" + p.token, "default:"} {
			got := p.send("GET /catalog", "", "Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte(credentials))).want(http.StatusUnauthorized)
			if !strings.HasPrefix(got.Header().Get("WWW-Authenticate"), "Basic ") {
				t.Errorf("headers = %v", got.Header())
			}
		}
	})
	p.step("takes 2.13 and later, and names the version to use", func(*testing.T) {
		for version, status := range map[string]int{"2.13": 200, "2.17": 200, "2.100": 200, "2.12": 412, "2.9": 412, "1.17": 412, "3.0": 412, "17": 412, "2.x": 412, "": 400} {
			if got := p.send("GET /catalog", "", "X-Broker-API-Version: "+version).want(status); status != http.StatusOK {
				got.want(status, "2.17")
			}
		}
	})
	p.step("MUST pass over fields that it does not know", func(*testing.T) {
		const extension = `"x-vendor": {"a": [1]}`
		p.send("PUT one", p.body(bucket, extension)).want(http.StatusCreated)
		p.send("PATCH one", p.body(bucket, extension)).want(http.StatusOK)
		p.send("PUT one/service_bindings/app", p.body(bucket, extension)).want(http.StatusCreated)
	})
	p.step("gives the request's identity back", func(t *testing.T) {
		for _, call := range []string{"GET /catalog", "GET none", "POST one"} {
			if got := p.send(call, "", "X-Broker-API-Request-Identity: r-1").Header().Get("X-Broker-API-Request-Identity"); got != "r-1" {
				t.Errorf("%s: %q", call, got)
			}
		}
	})
	p.step("bounds what it reads", func(*testing.T) {
		p.send("PUT big", p.body(bucket, `"x": "`+strings.Repeat("x", 1<<20)+`"`)).want(http.StatusRequestEntityTooLarge)
		p.send("PUT "+strings.Repeat("x", 256), p.body(bucket)).want(http.StatusBadRequest, "instance_id")
		p.send("PUT two?accepts_incomplete=maybe", p.body(bucket)).want(http.StatusBadRequest, "accepts_incomplete")
		p.send("PUT /service_bindings/app", p.body(bucket)).want(http.StatusBadRequest, "instance_id")
	})
}

func TestAnIDIsAnyString(t *testing.T) {
	p := newPlatform(t)
	for _, id := range []string{"a/b", "a%2Fb", "a b", "a+b", "A+b", "..", "last_operation", "x/last_operation", "two\nlines?#'", strings.Repeat("é", 255)} {
		path := url.PathEscape(id)
		p.send("PUT "+path, p.body(bucket)).want(http.StatusCreated)
		p.send("GET "+path, "").want(http.StatusOK).has("plan_id", p.ids[bucket])
	}
	p.send("GET %61%20b", "").want(http.StatusOK)
	p.send("PUT a%2Fb/service_bindings/c%2Fd", p.body(bucket)).want(http.StatusCreated)
	p.send("GET a%2Fb/service_bindings/c%2Fd/last_operation", "").has("state", "succeeded")
}

func TestThePlatformsUserIsInTheAuditLog(t *testing.T) {
	p := newPlatform(t)
	as := func(platform, identity string) string {
		return "X-Broker-API-Originating-Identity: " + platform + " " + base64.StdEncoding.EncodeToString([]byte(identity))
	}
	p.send("PUT one", p.body(bucket), as("cloudfoundry", `{"user_id": "u-1"}`), "X-Broker-API-Request-Identity: r-1").want(http.StatusCreated)
	p.send("PATCH one", p.body(bucket, `"parameters": {"quota_gb": 1}`), as("kubernetes", `{"username": "duke\u001b[2J", "uid": "7", "extra": {"k": ["v"]}}`)).want(http.StatusOK)
	p.send("PUT one/service_bindings/app", p.body(bucket), as("own", `{"who": "`+strings.Repeat("x", 9000)+`"}`)).want(http.StatusCreated)
	key := p.send("GET one/service_bindings/app", "", as("cloudfoundry", `{"user_id": "u-2"}`)).text("credentials.temp_url_key")
	p.finish("one", p.send("DELETE one"+p.of(bucket), "", "X-Broker-API-Originating-Identity: odd ???"))

	events, _, err := p.Read(t.Context()).Events(models.EventFilter{AllTeams: true, Limit: models.MaxLimit})
	var log strings.Builder
	for _, e := range events {
		if err != nil || len(e.Message) > 1000 || strings.Contains(e.Message, key) {
			t.Errorf("%v: %s", err, e.Message)
		}
		log.WriteString(e.Type + " " + e.Actor + " " + e.Message + "\n")
	}
	for _, want := range []string{
		"broker.called token:ci Asked the broker to create the instance one, for the cloudfoundry user u-1, in the platform's request r-1\n",
		"update the instance one, for the kubernetes user duke\uFFFD[2J / 7\n",
		`create the binding app of the instance one, for the own user {"who": "xxx`,
		"credentials.read token:ci Read credential no. 1 of bucket-", "as a binding, for the cloudfoundry user u-2\n",
		"delete the instance one, for the odd user (unreadable)\n",
	} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %q in:\n%s", want, &log)
		}
	}
}
