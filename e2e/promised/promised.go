// Package promised holds the code to what earlier releases have offered and stored. A list is a sorted
// text file in its test's testdata/promised, and only grows. See docs/compatibility.md.
package promised

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var add = flag.Bool("promise", false, "add what is new to the lists in testdata/promised")

// Keep fails the test for each line of the list that is not among the current ones.
func Keep(t *testing.T, list string, current []string) {
	t.Helper()
	for _, line := range Lines(t, list, current) {
		if !slices.Contains(current, line) {
			t.Errorf("this was released, and is gone or has changed (see docs/compatibility.md): %s", line)
		}
	}
}

// Lines reads a list. With -promise, it first adds the current lines to it.
func Lines(t *testing.T, list string, current []string) []string {
	t.Helper()
	path := filepath.Join("testdata", "promised", list+".txt")
	text, err := os.ReadFile(path) //nolint:gosec // the test's own data
	must(t, err)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if *add {
		lines = append(lines, current...)
		slices.Sort(lines)
		lines = slices.Compact(lines)
		must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)) //nolint:gosec // as above
	}
	return lines
}

// JSON writes a value for a line.
func JSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
