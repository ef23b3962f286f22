package server

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
)

// A handshake has the files read again if that was last done this long ago.
const certificateRecheck = time.Second

// TLSSettings are the flags for serving HTTPS.
type TLSSettings struct {
	TLSCert string `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate and its chain. A renewed one is picked up."`
	TLSKey  string `name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`
}

func (s *Settings) checkTLS() error {
	switch {
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key: give both or neither")
	case s.TLSCert != "" && strings.HasPrefix(strings.ToLower(s.PublicURL), "http://"):
		return errors.New("--public-url: must begin with https:// when there is a --tls-cert")
	}
	return nil
}

// ownURL is where this machine reaches the portal, with no proxy between.
func (s *TLSSettings) ownURL(listening string) string {
	if s.TLSCert != "" {
		return strings.Replace(localURL(listening), "http", "https", 1)
	}
	return localURL(listening)
}

// tlsConfig returns nil if the portal serves plain HTTP.
func (s *TLSSettings) tlsConfig(now func() time.Time, log *slog.Logger) (*tls.Config, error) {
	if s.TLSCert == "" {
		return nil, nil //nolint:nilnil // as http.Server has it
	}
	c := &certificate{files: *s, now: now, log: log}
	if _, err := c.read(); err != nil {
		return nil, err
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.get}, nil
}

// certificate follows two files. It goes by their contents, since a renewal may swap a link or keep their times.
type certificate struct {
	files TLSSettings
	now   func() time.Time
	log   *slog.Logger

	mu      sync.Mutex
	serving *tls.Certificate
	readAt  time.Time
	// fault is the last that was logged.
	fault string
}

// get keeps the last good pair while the files hold none, as between the two writes of a renewal.
func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.now().Sub(c.readAt) < certificateRecheck {
		return c.serving, nil
	}
	switch renewed, err := c.read(); {
	case err != nil && err.Error() != c.fault:
		c.fault = err.Error()
		c.log.Warn("keeping the old certificate", "cause", err)
	case renewed:
		c.fault = ""
		c.log.Info("serving a new certificate", "expires", c.serving.Leaf.NotAfter)
	}
	return c.serving, nil
}

func (c *certificate) read() (renewed bool, err error) {
	c.readAt = c.now()
	chain, err := os.ReadFile(c.files.TLSCert)
	if err != nil {
		return false, fmt.Errorf("--tls-cert: %w", err)
	}
	key, err := os.ReadFile(c.files.TLSKey)
	if err != nil {
		return false, fmt.Errorf("--tls-key: %w", err)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return false, fmt.Errorf("--tls-cert and --tls-key are not a PEM certificate and its key: %w", err)
	}
	renewed = c.serving != nil && !bytes.Equal(c.serving.Certificate[0], pair.Certificate[0])
	c.serving = &pair
	return renewed, nil
}
