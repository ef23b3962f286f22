package orderfile_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models/spec"
)

func FuzzWrittenTextIsReadBack(f *testing.F) {
	for _, text := range []string{
		"", "no", "null", "~", "1e3", "010", "2026-01-02", "<<", "*a", "- a", "a: b #c", "---", "a\n---\nb\n", " a\n b", "\n", "a\n\n", "a \nb",
		"a\tb\r\n", "\x01\x1b\x7f", "\u0085\u2028\ufeff", `"'\`, "${a}", "日本語 🚀",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") { // which no field takes
			t.Skip()
		}
		written, err := orderfile.Write(intake.Order{Items: []intake.Item{
			{Name: "env", Spec: &spec.Environment{Parameters: spec.Values{"p": text}}},
			{Name: "vm", Count: 2, Spec: &spec.Server{UserData: text}},
		}})
		if err != nil || strings.ContainsFunc(written, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("wrote %q, %v", written, err)
		}
		file, err := readFile([]byte(written))
		if err != nil || file.Order.Faults != nil {
			t.Fatalf("%v in reading\n%s", err, written)
		}
		env, vm := file.Order.Items[0], file.Order.Items[1]
		if env.Spec.(*spec.Environment).Parameters["p"] != text || vm.Spec.(*spec.Server).UserData != text || vm.Count != 2 {
			t.Errorf("%q came back as %+v and %+v, from\n%s", text, env.Spec, vm.Spec, written)
		}
	})
}
