package cloudconfig

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
)

// TLS says whom to trust and who we are. Its strings are paths.
type TLS struct {
	// CACert is a PEM file, or a folder of them, that is trusted in place of the system's roots.
	CACert string
	// Cert is the client certificate. It holds the key too, if Key is empty.
	Cert, Key string
	Insecure  bool
}

// ClientConfig reads the files.
func (t TLS) ClientConfig() (*tls.Config, error) {
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: t.Insecure, //nolint:gosec // The operator asked for it, and check says so.
	}
	if t.CACert != "" && !t.Insecure {
		roots, err := readRoots(t.CACert)
		if err != nil {
			return nil, fmt.Errorf("cacert: %w; name the PEM file of the cloud's certificate authority", err)
		}
		config.RootCAs = roots
	}
	if t.Cert != "" {
		pair, err := tls.LoadX509KeyPair(t.Cert, cmp.Or(t.Key, t.Cert))
		if err != nil {
			return nil, fmt.Errorf("cert and key: %w; name a PEM client certificate and its unencrypted key", err)
		}
		// Certificates would be withheld from a server that names other issuers; curl and Python send it.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	return config, nil
}

func readRoots(path string) (*x509.CertPool, error) {
	files := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		files = nil
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	roots, found := x509.NewCertPool(), false
	for _, file := range files {
		pem, err := os.ReadFile(filepath.Clean(file))
		if err != nil && file == path {
			return nil, err
		}
		found = roots.AppendCertsFromPEM(pem) || found
	}
	if !found {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}
