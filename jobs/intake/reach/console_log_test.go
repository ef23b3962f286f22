package reach_test

import (
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
)

func TestPlainText(t *testing.T) {
	for output, want := range map[string]string{
		"[\x1b[0;32m  OK  \x1b[0m] Started\r\r\n": "[  OK  ] Started\n",
		"\x1b]0;a title\a\x1b(B\x1bcready":        "ready",
		"10%\r20%\n\n\tdone\x00\b\x7f":            "10%\n20%\n\n\tdone",
		"готово\u202e\x1b":                        "готово",
	} {
		if got := reach.PlainText(output); got != want {
			t.Errorf("%q became %q, want %q", output, got, want)
		}
	}
}
