package telemetry

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// otlpVariable returns a setting of the exporter: the one for traces, or else the one for all signals.
func otlpVariable(setting string) (name, value string) {
	for _, name = range []string{"OTEL_EXPORTER_OTLP_TRACES_" + setting, "OTEL_EXPORTER_OTLP_" + setting} {
		if value = strings.TrimSpace(os.Getenv(name)); value != "" {
			break
		}
	}
	return name, value
}

// newCollector reports all that is wrong at once. It quotes no address or header, as either may hold a secret.
func newCollector() (*collector, error) {
	c := &collector{header: http.Header{}, timeout: 10 * time.Second}
	var errs []error
	refuse := func(name, why string) { errs = append(errs, errors.New(name+": "+why)) }

	name, endpoint := otlpVariable("ENDPOINT")
	if address, err := url.Parse(cmp.Or(endpoint, "http://localhost:4318")); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		refuse(name, "must be an address such as http://collector:4318")
	} else if c.url = endpoint; !strings.Contains(name, "TRACES") {
		c.url = address.JoinPath("v1/traces").String()
	}
	if name, protocol := otlpVariable("PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		refuse(name, "must be http/protobuf, which collectors take on port 4318")
	}
	if name, text := otlpVariable("TIMEOUT"); text != "" {
		milliseconds, err := strconv.ParseInt(text, 10, 32)
		if c.timeout = time.Duration(milliseconds) * time.Millisecond; err != nil || milliseconds <= 0 {
			refuse(name, "must be a number of milliseconds, such as 10000")
		}
	}
	name, headers := otlpVariable("HEADERS")
	for pair := range strings.FieldsFuncSeq(headers, func(r rune) bool { return r == ',' }) {
		key, escaped, paired := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if key = strings.TrimSpace(key); !paired || err != nil || !httpguts.ValidHeaderFieldName(key) || !httpguts.ValidHeaderFieldValue(value) {
			refuse(name, "must be pairs such as api-key=secret,tenant=a, with the values percent-encoded")
			break
		}
		c.header.Set(key, value)
	}
	c.header.Set("Content-Type", "application/x-protobuf")
	switch name, compression := otlpVariable("COMPRESSION"); compression {
	case "gzip":
		c.gzip = true
		c.header.Set("Content-Encoding", "gzip")
	case "", "none":
	default:
		refuse(name, "must be gzip or none")
	}
	config, err := collectorTLS()
	c.client = http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config},
		// The headers are for this collector alone.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return c, errors.Join(append(errs, err)...)
}

func collectorTLS() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if name, path := otlpVariable("CERTIFICATE"); path != "" {
		text, err := os.ReadFile(path) //nolint:gosec // the operator's own path
		if config.RootCAs = x509.NewCertPool(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		} else if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s: %s holds no PEM certificate", name, path)
		}
	}
	name, certificate := otlpVariable("CLIENT_CERTIFICATE")
	if keyName, key := otlpVariable("CLIENT_KEY"); certificate != "" || key != "" {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf("%s and %s: %w", name, keyName, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
