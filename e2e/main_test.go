package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/e2e/labturn"
	_ "github.com/slipway-portal/slipway/server" // so that a cached result goes stale with the binary
)

var (
	binary   string
	patience time.Duration
)

func TestMain(m *testing.M) {
	// The lab is slow on a busy machine.
	flag.DurationVar(&patience, "patience", 6*time.Minute, "how long anything may take before a test gives up")
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "slipway-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "slipway")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", binary, "..").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot build: %v\n%s", err, output)
		return 1
	}
	return labturn.Run(m.Run)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// lacking skips a test whose machine lacks something, except in CI.
func lacking(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal("needs " + what)
	}
	tb.Skip("needs " + what)
}

func needsPrograms(tb testing.TB, programs ...string) {
	tb.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lacking(tb, program+" on the PATH")
		}
	}
}

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	pause, giveUp := 2*time.Millisecond, time.After(patience)
	for ; !holds(); pause = min(pause*5/4, 100*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-giveUp:
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}
