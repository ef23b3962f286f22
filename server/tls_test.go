package server

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/web/address"
)

// writeCertificate writes a new one, and returns its key and the roots that trust it.
func writeCertificate(t *testing.T, path string) (key []byte, roots *x509.CertPool) {
	t.Helper()
	public, private, keyErr := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"portal.test"}, NotAfter: time.Now().Add(time.Hour)}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	if err := errors.Join(keyErr, signErr, err, os.WriteFile(path, text, 0o600)); err != nil {
		t.Fatal(err)
	}
	roots = x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), roots
}

func TestARenewedCertificateIsServedOnceItHasItsKey(t *testing.T) {
	dir := t.TempDir()
	files := TLSSettings{TLSCert: filepath.Join(dir, "cert"), TLSKey: filepath.Join(dir, "key")}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var seconds atomic.Int64
	now := func() time.Time { return time.Unix(seconds.Add(1), 0) }
	var logged bytes.Buffer
	log := slog.New(slog.NewTextHandler(&logged, nil))

	key, old := writeCertificate(t, files.TLSCert)
	if _, err := files.tlsConfig(now, log); err == nil || !strings.HasPrefix(err.Error(), "--tls-key: ") {
		t.Errorf("with no key, got %v", err)
	}
	must(os.WriteFile(files.TLSKey, key, 0o600))
	config, err := files.tlsConfig(now, log)
	must(err)
	listener, err := listen(t.Context(), "127.0.0.1:0")
	must(err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() {
		stopped <- serveHTTP(ctx, listener, config, address.Serve(nil, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, address.URL(r.Context(), ""))
		})), log)
	}()
	mustServe := func(roots *x509.CertPool) {
		t.Helper()
		own := files.ownURL(listener.Addr().String())
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, own, nil)
		must(err)
		reply, err := (&http.Transport{
			DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "portal.test", MinVersion: tls.VersionTLS12},
		}).RoundTrip(request)
		must(err)
		defer reply.Body.Close()
		if links, _ := io.ReadAll(reply.Body); string(links) != own {
			t.Errorf("links lead to %s", links)
		}
	}

	mustServe(old)
	key, renewed := writeCertificate(t, files.TLSCert)
	mustServe(old)
	mustServe(old)
	must(os.WriteFile(files.TLSKey, key, 0o600))
	mustServe(renewed)
	must((&healthCommand{Settings{Listen: listener.Addr().String(), TLSSettings: files}}).Run())
	stop()
	must(<-stopped)
	if strings.Count(logged.String(), "keeping the old") != 1 || strings.Count(logged.String(), "a new certificate") != 1 {
		t.Errorf("want one line of each, got\n%s", &logged)
	}
}
