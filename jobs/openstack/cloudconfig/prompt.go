package cloudconfig

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// TerminalPrompt returns a [Sources.Prompt] that asks on out and reads from in without echo. It
// returns nil if in is no terminal, so that an unattended start fails rather than waits.
func TerminalPrompt(in *os.File, out io.Writer) func(question string) (string, error) {
	fd := int(in.Fd())
	if !term.IsTerminal(fd) {
		return nil
	}
	return func(question string) (string, error) {
		_, _ = fmt.Fprint(out, question)
		answer, err := term.ReadPassword(fd)
		_, _ = fmt.Fprintln(out)
		return string(answer), err
	}
}
