package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func FuzzDataIsSafeAndReadsBackTheSame(f *testing.F) {
	for _, text := range []string{
		"", "plain", "007", "24.10", "yes", "null", "~", "<<", "1:30", "2030-01-01", "a: b", "- a", "# a", " lead", "trail ", `\u001b`,
		"#!/bin/sh\necho <a> & b\n", "\n  indented\n\n", "a \nb", "a\n\n", "a\n\tb", "a\r\nb", "a\n---\nb",
		"\x1b]0;title\a", "\x7f\u009b2J", "\u202eright", "a\u2028b\u0085", "\ufeff", "\uffff", "é😀", strings.Repeat("long ", 50),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		key := strings.ToValidUTF8(text[:min(len(text), 63)], "")
		for format, read := range map[string]func([]byte, any) error{"json": json.Unmarshal, "yaml": yaml.Unmarshal} {
			var out strings.Builder
			if err := (printer{&out}).data(format, map[string][]string{key: {text}}); err != nil {
				t.Fatal(err)
			}
			if strings.ContainsFunc(strings.ReplaceAll(out.String(), "\n", ""), hazardous) {
				t.Errorf("%s has a control character: %q", format, &out)
			}
			var back map[string][]string
			if err := read([]byte(out.String()), &back); err != nil || len(back[key]) != 1 || back[key][0] != text {
				t.Errorf("%s: %q came back as %q, %v, from %q", format, text, back, err, &out)
			}
		}
	})
}

func TestACellStaysInItsPlace(t *testing.T) {
	var out strings.Builder
	printer{&out}.table("", [][]string{{"a\tb\n\x1b[2J", "c"}, {"d", "e"}})
	if want := `a\u0009b\u000a\u001b[2J  c` + "\nd                        e\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
