package mail_test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"

	"github.com/slipway-portal/slipway/e2e/mailpit"
	"github.com/slipway-portal/slipway/jobs/mail"
)

func senderTo(server *mailpit.Server) mail.Sender {
	address := netip.MustParseAddrPort(server.Address)
	return mail.Sender{
		Host: address.Addr().String(), Port: int(address.Port()), Security: mail.Plain,
		From: &netmail.Address{Name: "Slipway Zürich", Address: "slipway@example.org"},
	}
}

var hello = mail.Message{ID: "first", Date: time.Unix(1900000000, 0), To: "ada@example.org", Subject: "Hello", Body: "Hello"}

// secured returns Mailpit's flags for a certificate and an account, and what trusts that certificate.
func secured(t *testing.T) (flags []string, roots *x509.CertPool) {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	for flag, content := range map[string][]byte{
		"--smtp-tls-cert":  pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"--smtp-tls-key":   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"--smtp-auth-file": []byte("portal:hunter2\n"),
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := errors.Join(err, os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
		flags = append(flags, flag, path)
	}
	roots = x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	return flags, roots
}

func TestTLSAndSigningIn(t *testing.T) {
	for security, flag := range map[mail.Security]string{mail.StartTLS: "--smtp-require-starttls", mail.TLS: "--smtp-require-tls"} {
		t.Run(string(security), func(t *testing.T) {
			flags, roots := secured(t)
			server := mailpit.Start(t, append(flags, flag)...)
			good := senderTo(server)
			good.Security, good.Roots, good.User, good.Password = security, roots, "portal", "hunter2"
			distrusting, mistaken := good, good
			distrusting.Roots, mistaken.Password = x509.NewCertPool(), "hunter3"
			for want, sender := range map[string]mail.Sender{"certificate": distrusting, "535": mistaken} {
				failure, _ := errors.AsType[*mail.Error](sender.Send(t.Context(), hello))
				if failure == nil || failure.Final || !strings.Contains(failure.Text, want) || strings.Contains(failure.Text, "hunter") {
					t.Errorf("got %#v, want %q, to be tried again", failure, want)
				}
			}
			if err := good.Send(t.Context(), hello); err != nil || len(server.Messages()) != 1 {
				t.Errorf("got %v and %+v", err, server.Messages())
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	server := mailpit.Start(t, "--smtp-allowed-recipients", `@example\.org$`)
	sender, message := senderTo(server), hello
	message.Subject = "Привет, 世界\r\nBcc: eve@example.org\r\n\r\n" + strings.Repeat("é", 2000)
	message.Body = "مرحبا\n.\nQUIT\n" + strings.Repeat("ß", 2000) + "\n"
	if err := sender.Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	for _, to := range []string{"ada@example.org\r\nBcc: eve@example.org", "ada@refused.example"} {
		message.To = to
		if failure, _ := errors.AsType[*mail.Error](sender.Send(t.Context(), message)); failure == nil || !failure.Final {
			t.Errorf("to %q: got %#v, want a final refusal", to, failure)
		}
	}
	if sender.Security = mail.StartTLS; sender.Send(t.Context(), hello) == nil {
		t.Error("it fell back to plain text")
	}

	messages := server.Messages()
	if len(messages) != 1 {
		t.Fatalf("got %+v", messages)
	}
	got := messages[0]
	if !strings.HasPrefix(got.Subject, "Привет, 世界 Bcc: eve@example.org éé") || len(got.Bcc) > 0 || got.Text != message.Body ||
		got.From.Name != "Slipway Zürich" || got.MessageID != "first@example.org" {
		t.Errorf("got %+v", got)
	}
	for line := range strings.Lines(server.Raw(got)) {
		if len(line) > 998 || strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("not fit for every server: %q", line)
		}
	}
}

func TestAServerThatHangsIsHungUpOn(t *testing.T) {
	// Each is all that a server ever says.
	for _, said := range []string{"", "220 hello\r\n", "220 hello\r\n250 hello\r\n250 ok\r\n250 ok\r\n354 go on\r\n"} {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		var served sync.WaitGroup
		served.Go(func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				_, _ = io.WriteString(conn, said)
				_, _ = io.Copy(io.Discard, conn) // until we hang up
			}
		})
		sender := senderTo(&mailpit.Server{Address: listener.Addr().String()})
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		failure, _ := errors.AsType[*mail.Error](sender.Send(ctx, hello))
		cancel()
		if failure == nil || failure.Final {
			t.Errorf("after %q: got %#v, want to try again", said, failure)
		}
		_ = listener.Close()
		served.Wait()
	}
}
