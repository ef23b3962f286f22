package server

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/mail"
	"github.com/slipway-portal/slipway/models"
)

func TestTheSettingsOfMail(t *testing.T) {
	const from = "slipway@example.org"
	for server, want := range map[string]mail.Security{"mail.example.org:587": mail.StartTLS, "mail.example.org:465": mail.TLS, "[::1]:25": mail.Plain} {
		if s := (TellingSettings{SMTPServer: server, MailFrom: from}); s.read() != nil || s.mail.Security != want || s.mail.Address() != server {
			t.Errorf("%s: got %+v, want %s", server, s.mail, want)
		}
	}
	for flag, s := range map[string]TellingSettings{
		"--smtp-server: must": {SMTPServer: "smtp://portal:hunter2@mail.example.org:587", MailFrom: from},
		"--smtp-server: is":   {MailFrom: from},
		"--mail-from":         {SMTPServer: "mail.example.org:587"},
		"--smtp-user":         {SMTPServer: "mail.example.org:587", MailFrom: from, SMTPPassword: "hunter2"},
		"--smtp-tls: none":    {SMTPServer: "mail.example.org:25", MailFrom: from, SMTPTLS: "none", SMTPUser: "portal", SMTPPassword: "hunter2"},
		"--smtp-tls: must":    {SMTPServer: "mail.example.org:25", MailFrom: from, SMTPTLS: "ssl"},
		"--smtp-ca":           {SMTPServer: "mail.example.org:25", MailFrom: from, SMTPCA: "telling_test.go"},
		"--webhook-allow":     {WebhookAllow: []string{"intranet"}},
		"--keep-history":      {KeepHistory: "6m"},
	} {
		if err := s.read(); err == nil || !strings.HasPrefix(err.Error(), flag) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, flag)
		}
	}
}

func TestOnlyTheAuditLogSaysFromWhere(t *testing.T) {
	portal := startPortal(t)
	_, token := portal.Token(t, portal.Default, models.Owner)
	call := func(token, route, body string) string {
		t.Helper()
		got := portal.exchange(t, portal.request(t, route, body, http.Header{"Authorization": {"Bearer " + token}, "X-Forwarded-For": {"203.0.113.9"}}))
		if got.status >= 300 {
			t.Fatalf("%s: %d: %s", route, got.status, got.body)
		}
		return got.body
	}
	call(token, "POST /api/v1/teams/default/tokens", `{"name": "other", "role": "viewer"}`)
	if events := call(token, "GET /api/v1/events", ""); !strings.Contains(events, "token other") || strings.Contains(events, "127.0.0.1") {
		t.Errorf("a team is shown %s", events)
	}
	if lines := call(adminToken, "GET /api/v1/admin/audit/export?format=jsonl&actor=token:ci", ""); strings.Count(lines, "\n") != 1 || !strings.Contains(lines, `"address":"127.0.0.1"`) {
		t.Errorf("want the peer's address, as no proxy is trusted, got %s", lines)
	}

	const hostile = "=1+1,\"\n世界"
	portal.MustWrite(t, func(tx *models.Tx) error {
		for range models.MaxLimit + 1 {
			tx.Emit(models.Event{Type: "test.run", Message: hostile})
		}
		return nil
	})
	rows, err := csv.NewReader(strings.NewReader(call(adminToken, "GET /api/v1/admin/audit/export?type=test", ""))).ReadAll()
	if err != nil || len(rows) != models.MaxLimit+2 || rows[0][9] != "message" || rows[len(rows)-1][9] != "'"+hostile {
		t.Fatalf("got %d rows (error %v): %q", len(rows), err, rows[:min(2, len(rows))])
	}
	if exports := call(adminToken, "GET /api/v1/admin/audit?type=audit.exported", ""); strings.Count(exports, `"actor":"admin"`) != 2 {
		t.Errorf("the exports are recorded as %s", exports)
	}
}
