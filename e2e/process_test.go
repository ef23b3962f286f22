package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// process is one run of the binary.
type process struct {
	tb     testing.TB
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// run starts the binary in dir, which is also its home, with none of this machine's own settings.
func run(tb testing.TB, dir string, env []string, args ...string) *process {
	tb.Helper()
	// Not the test's context: clean-ups still need the process.
	p := &process{tb, exec.CommandContext(context.Background(), binary, args...), filepath.Join(tb.TempDir(), "log"), make(chan struct{})}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(tb, err)
	defer log.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, log, log
	p.cmd.Env = slices.Concat([]string{"HOME=" + dir}, env)
	must(tb, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // wait reads the status
		close(p.exited)
	}()
	tb.Cleanup(func() {
		p.signal(syscall.SIGKILL)
		if tb.Failed() {
			tb.Logf("slipway %s:\n%s", strings.Join(args, " "), p.output())
		}
	})
	return p
}

func (p *process) output() string {
	text, err := os.ReadFile(p.log)
	must(p.tb, err)
	return string(text)
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// printed waits for the process to print a match of the pattern, and returns its group.
func (p *process) printed(pattern string) string {
	p.tb.Helper()
	var match []string
	eventually(p.tb, "it prints "+pattern, func() bool {
		running := p.running()
		match = regexp.MustCompile(pattern).FindStringSubmatch(p.output())
		return match != nil || !running
	})
	if match == nil {
		p.tb.Fatalf("it exited without printing %s", pattern)
	}
	return match[1]
}

// wait returns the exit code.
func (p *process) wait() int {
	p.tb.Helper()
	eventually(p.tb, "the process exits", func() bool { return !p.running() })
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) signal(signal syscall.Signal) int {
	p.tb.Helper()
	_ = p.cmd.Process.Signal(signal) // it may have exited
	return p.wait()
}
