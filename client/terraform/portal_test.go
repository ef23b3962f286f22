package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/provider"
	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	adminToken = "the-admin-token-of-the-tests"
	// patience is how long anything may take on a busy machine.
	patience = 2 * time.Minute
)

// The tests share one portal, on a simulator with no delays. Each has a team of its own.
var (
	cloud     *simcloud.Cloud
	portal    *client.Client
	cliConfig string
)

func TestMain(m *testing.M) {
	if _, err := exec.LookPath("tofu"); err != nil {
		os.Exit(m.Run()) // each test says what it lacks
	}
	code, err := serveAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func serveAndRun(m *testing.M) (int, error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "slipway-terraform")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	for name, module := range map[string]string{"slipway": "../..", "terraform-provider-slipway": "."} {
		if output, err := exec.CommandContext(ctx, "go", "build", "-C", module, "-o", filepath.Join(dir, name)).CombinedOutput(); err != nil {
			return 0, fmt.Errorf("cannot build %s: %w\n%s", name, err, output)
		}
	}
	if cloud, err = simcloud.New(simcloud.Options{Instant: true}); err != nil {
		return 0, err
	}
	served := httptest.NewServer(cloud)
	defer served.Close()
	defer cloud.Close()
	cliConfig = filepath.Join(dir, "tofurc")
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "clouds.yaml"), simcloud.CloudsYAML(served.URL), 0o600),
		// With no other way to install a provider, OpenTofu has no registry to call.
		os.WriteFile(cliConfig, fmt.Appendf(nil, "provider_installation {\n dev_overrides {\n %q = %q\n }\n}\n", provider.Address, dir), 0o600),
	); err != nil {
		return 0, err
	}

	serve := exec.CommandContext(ctx, filepath.Join(dir, "slipway"), "--listen", "127.0.0.1:0", "--admin-token", adminToken,
		"--cloud", "simcloud", "--sweep-interval", "2s", "--dns-zones", simcloud.DNSZone)
	serve.Dir, serve.Env = dir, []string{"HOME=" + dir, "OS_CLIENT_CONFIG_FILE=" + filepath.Join(dir, "clouds.yaml")}
	log, err := serve.StdoutPipe()
	if err != nil {
		return 0, err
	}
	serve.Stderr = serve.Stdout
	if err := serve.Start(); err != nil {
		return 0, err
	}
	defer func() { _, _ = serve.Process.Kill(), serve.Wait() }()
	var printed strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &printed)); lines.Scan(); {
		if url := regexp.MustCompile(`Slipway is at (\S+),`).FindStringSubmatch(lines.Text()); url != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			if portal, err = client.New(client.Config{URL: url[1], Token: adminToken}); err != nil {
				return 0, err
			}
			return m.Run(), nil
		}
	}
	return 0, fmt.Errorf("the portal did not start:\n%s", &printed)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// api makes a call that the client has no method for, and returns the answer.
func api(t *testing.T, method, route, body string) []byte {
	t.Helper()
	call, err := http.NewRequestWithContext(t.Context(), method, portal.URL()+"/api/v1"+route, strings.NewReader(body))
	must(t, err)
	call.Header.Set("Authorization", "Bearer "+adminToken)
	answer, err := http.DefaultClient.Do(call)
	must(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if must(t, err); answer.StatusCode >= 300 {
		t.Fatalf("%s %s: %s: %s", method, route, answer.Status, text)
	}
	return text
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for looks, giveUp := time.Tick(50*time.Millisecond), time.After(patience); !holds(); {
		select {
		case <-looks:
		case <-giveUp:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
