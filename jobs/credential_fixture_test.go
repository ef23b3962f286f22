package jobs_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func credential(name, of string) intake.Item { return item(name, &spec.Credential{For: of}) }

// opens tries what was handed out, as its holder would.
func (m meddled) opens(fields map[string]string) bool {
	switch {
	case fields["password"] != "":
		return m.Cloud.DatabaseAdmits(m.id("db/database"), fields["user"], fields["password"], fields["database"])
	case fields["temp_url_key"] != "":
		_, container, _ := strings.Cut(fields["url"], "/v1/")
		path, expires := "/v1/"+container+"/note", m.Now().Add(time.Hour).Unix()
		mac := hmac.New(sha256.New, []byte(fields["temp_url_key"]))
		_, _ = fmt.Fprintf(mac, "GET\n%d\n%s", expires, path)
		signed := fmt.Sprintf("/object-store%s?temp_url_sig=%x&temp_url_expires=%d", path, mac.Sum(nil), expires)
		return m.as("", http.MethodGet, signed, "").Code == http.StatusNotFound // it is let in, to find no such object
	default:
		return m.token(&models.Object{CloudID: fields["application_credential_id"], Secret: infra.Secret(fields["application_credential_secret"])}) != ""
	}
}

func (m meddled) wantOpens(want bool, all ...map[string]string) {
	m.t.Helper()
	for _, fields := range all {
		if m.opens(fields) != want {
			m.t.Fatalf("%v: opens = %t", fields, !want)
		}
	}
}
