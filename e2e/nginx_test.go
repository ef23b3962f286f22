package e2e

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// So that the proxy's address differs from the browser's.
const proxyAddress = "127.0.0.2"

// startBehindNginx serves a portal with the docs' settings for nginx.
func startBehindNginx(tb testing.TB, on *cloud) (p *portal) {
	tb.Helper()
	startNginx(tb, func(flags ...string) []*portal {
		p = startPortal(tb, on, flags...)
		return []*portal{p}
	})
	return p
}

// startNginx has the portals started with the flags for a proxy, and returns their public URL.
func startNginx(tb testing.TB, start func(flags ...string) []*portal) (public string) {
	tb.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil {
		lacking(tb, "nginx on the PATH")
	}
	// nginx inherits the socket, as it does from an older nginx, so nobody takes the port in between.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(tb, err)
	defer listener.Close()
	socket, err := listener.File()
	must(tb, err)
	defer socket.Close()
	public = "https://" + listener.Addr().String() + "/slipway"
	var servers strings.Builder
	for _, p := range start("--public-url", public, "--trusted-proxies", proxyAddress) {
		servers.WriteString("server " + strings.TrimPrefix(p.url, "http://") + ";\n")
	}

	dir := tb.TempDir()
	example, err := os.ReadFile("../docs/nginx.conf")
	must(tb, err)
	site := strings.NewReplacer(
		"listen 443", "listen "+listener.Addr().String(), "server 127.0.0.1:8080;", servers.String(), "proxy_pass ", "proxy_bind "+proxyAddress+"; proxy_pass ",
		"/etc/ssl/portal.pem", dir+"/tls.pem", "/etc/ssl/private/portal.key", dir+"/tls.pem", "/var/log/nginx", dir,
	).Replace(string(example))
	var folders strings.Builder
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		fmt.Fprintf(&folders, "%s_temp_path %s;\n", use, filepath.Join(dir, use))
	}
	config := fmt.Sprintf("daemon off; user root; pid %s/pid; events {} http { access_log off;\n%s%s}", dir, &folders, site)
	must(tb, os.WriteFile(dir+"/nginx.conf", []byte(config), 0o600))
	must(tb, os.WriteFile(dir+"/tls.pem", certificateWithKey(tb), 0o600))

	cmd := exec.CommandContext(context.Background(), program, "-e", "stderr", "-c", dir+"/nginx.conf")
	cmd.Env, cmd.ExtraFiles, cmd.Stderr = []string{"NGINX=3;"}, []*os.File{socket}, tb.Output()
	must(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // if it has exited, it has said why
		_ = cmd.Wait()
		if log, _ := os.ReadFile(dir + "/slipway.log"); strings.Contains(string(log), "?") {
			tb.Error("nginx has logged a query")
		}
	})
	return public
}

// certificateWithKey is httptest's, which is for loopback.
func certificateWithKey(tb testing.TB) []byte {
	tb.Helper()
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(tb, err)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
}
