package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// examples is what the examples of a page need. docs/development.md says how they are written.
type examples struct {
	// flags are the portal's. It starts in the examples' folder, which has the page's files already.
	flags []string
	// files are by path, beside those of the page.
	files map[string]string
	// env is of the form KEY=value. HOME is the examples' folder.
	env []string
}

// A step is a file to write, or a script to run.
type step struct {
	file, text string
	// shown is nil unless the page shows the output.
	shown *string
}

var (
	fence    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileName = regexp.MustCompile(`^(?:#|//) ([\w./-]*\.\w+)\n`)
	// A command goes on after a backslash.
	prompt = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

func stepsOf(page string) (steps []step) {
	for _, block := range fence.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		switch name := fileName.FindStringSubmatch(text); {
		case name != nil:
			steps = append(steps, step{file: name[1], text: text})
		case language == "sh":
			steps = append(steps, step{text: text})
		case language == "console":
			shown := prompt.Split(text, -1)[1:]
			for i, command := range prompt.FindAllStringSubmatch(text, -1) {
				steps = append(steps, step{text: command[1], shown: &shown[i]})
			}
		}
	}
	return steps
}

// runExamples runs a page of docs/, such as "cli.md", against a portal on a simulator with no delays.
func runExamples(t *testing.T, page string, needs examples) {
	t.Helper()
	needsPrograms(t, "curl", "jq")
	text, err := os.ReadFile(filepath.Join("..", "docs", page))
	must(t, err)
	steps, dir := stepsOf(string(text)), t.TempDir()
	if !slices.ContainsFunc(steps, func(s step) bool { return s.file == "" }) {
		t.Fatalf("%s has nothing to run", page)
	}
	write := func(path, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
	}
	for path, text := range needs.files {
		write(path, text)
	}
	for _, s := range slices.Backward(steps) { // so that each starts as it is first shown
		if s.file != "" {
			write(s.file, s.text)
		}
	}
	c, _ := simulator(t, simcloud.Options{Instant: true})
	p := &portal{dir: dir, env: []string{"OS_CLIENT_CONFIG_FILE=" + c.configFile}, args: append([]string{
		"--listen", "127.0.0.1:0", "--admin-token", adminToken, "--cloud", c.name, "--data", t.TempDir(),
		"--vlan-range", "physnet1:100-199", "--dns-zones", simcloud.DNSZone,
	}, needs.flags...)}
	p.start(t)

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	bash := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", scriptOf(steps))
	bash.Dir, bash.WaitDelay = dir, time.Second
	bash.Env = append([]string{
		"HOME=" + dir, "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"), "NO_COLOR=1",
		"SLIPWAY_URL=" + p.url, "SLIPWAY_TOKEN=" + adminToken, "SLIPWAY_TEAM=default",
	}, needs.env...)
	output, err := bash.CombinedOutput()
	printed := strings.Split(string(output), "\x1e")[1:]
	for i, got := range printed {
		switch s := steps[i]; {
		case err != nil && i == len(printed)-1:
			t.Fatalf("%s: %v\n$ %s\n%s", page, err, s.text, got)
		case s.shown != nil && !asShown(*s.shown, got):
			t.Errorf("%s shows\n$ %s\n%s\nand it printed\n%s", page, s.text, *s.shown, got)
		}
	}
	if len(printed) != len(steps) {
		t.Fatalf("%s: %d of %d steps ran: %v\n%s", page, len(printed), len(steps), err, output)
	}
}

// scriptOf joins the steps, so that variables carry over. A separator goes before each one's output.
func scriptOf(steps []step) string {
	var script strings.Builder
	for i, s := range steps {
		text := s.text
		switch {
		case s.file != "":
			text = fmt.Sprintf("cat > \"$HOME/%s\" <<'END-OF-FILE'\n%sEND-OF-FILE", s.file, text)
		case text == "echo $?":
			text = "echo $last_status"
		case i+1 < len(steps) && steps[i+1].text == "echo $?":
			text = "last_status=0; { " + text + "\n} || last_status=$?"
		}
		script.WriteString("printf '\\036'\n" + text + "\n")
	}
	return script.String()
}

// asShown passes over blank lines and the width of spaces. An ellipsis stands for any text within a
// line or, alone on its line, for any lines.
func asShown(shown, printed string) bool {
	var pattern, got string
	for line := range strings.Lines(shown) {
		if line = strings.Join(strings.Fields(line), " "); line == "…" {
			pattern += `(?:.*\n)*`
		} else if line != "" {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + `\n`
		}
	}
	for line := range strings.Lines(printed) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			got += line + "\n"
		}
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString(got)
}
