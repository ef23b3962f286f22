package e2e

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// cliUser is someone at the command line, with a home folder.
type cliUser struct {
	t    *testing.T
	home string
	env  []string
}

func cliUserOf(t *testing.T, p *portal) cliUser {
	t.Helper()
	return cliUser{t, t.TempDir(), []string{"SLIPWAY_URL=" + p.url, "SLIPWAY_TOKEN=" + adminToken}}
}

// command splits its arguments at spaces.
func (u cliUser) command(args string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, strings.Split(args, " ")...)
	cmd.Dir, cmd.Env = u.home, append([]string{"HOME=" + u.home, "TERM=xterm"}, u.env...)
	return cmd
}

func (u cliUser) write(name, text string) {
	u.t.Helper()
	must(u.t, os.WriteFile(filepath.Join(u.home, name), []byte(text), 0o600))
}

type cliResult struct {
	t              *testing.T
	args           string
	status         int
	stdout, stderr string
}

func (u cliUser) run(args string, stdin ...string) cliResult {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(args)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(strings.Join(stdin, "\n")), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.t.Fatal(err)
	}
	r := cliResult{u.t, args, cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	if regexp.MustCompile(`[^\n\t\P{Cc}]|\x{202e}`).MatchString(r.stdout + r.stderr) {
		u.t.Errorf("slipway %s printed a control character: %q", args, r.stdout+r.stderr)
	}
	return r
}

// ok checks that standard output matches each pattern.
func (r cliResult) ok(patterns ...string) cliResult {
	r.t.Helper()
	return r.check(0, r.stdout, patterns)
}

// fails checks that standard error matches each pattern.
func (r cliResult) fails(patterns ...string) cliResult {
	r.t.Helper()
	return r.check(1, r.stderr, patterns)
}

func (r cliResult) check(status int, text string, patterns []string) cliResult {
	r.t.Helper()
	for _, pattern := range append(patterns, "") {
		if r.status != status || !regexp.MustCompile(pattern).MatchString(text) {
			r.t.Fatalf("slipway %s: want status %d and %q, got %d and\n%s\n%s", r.args, status, pattern, r.status, r.stdout, r.stderr)
		}
	}
	return r
}

// onTerminal starts a command on a pseudo-terminal. What is written to keyboard is typed there.
func (u cliUser) onTerminal(args string) (p *process, keyboard io.StringWriter) {
	u.t.Helper()
	p = &process{u.t, u.command(args), filepath.Join(u.t.TempDir(), "log"), make(chan struct{})}
	log, err := os.Create(p.log)
	must(u.t, err)
	terminal, err := pty.StartWithSize(p.cmd, &pty.Winsize{Rows: 24, Cols: 80})
	must(u.t, err)
	go func() {
		defer close(p.exited)
		defer log.Close()
		defer terminal.Close()
		_, _ = io.Copy(log, terminal) // it fails when the process ends
		_ = p.cmd.Wait()              // wait reads the status
	}()
	u.t.Cleanup(func() {
		if <-p.exited; u.t.Failed() {
			u.t.Logf("slipway %s:\n%q", args, p.output())
		}
	})
	return p, terminal
}

func press(t *testing.T, keyboard io.StringWriter, keys string) {
	t.Helper()
	_, err := keyboard.WriteString(keys)
	must(t, err)
}
