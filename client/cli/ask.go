package cli

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

var piped = bufio.NewReader(os.Stdin)

func isTerminal(file *os.File) bool { return term.IsTerminal(descriptor(file)) }

func descriptor(file *os.File) int { return int(file.Fd()) }

// ask reads a line from standard input. It prompts only on a terminal.
func ask(prompt string, echo bool) (string, error) {
	if !isTerminal(os.Stdin) {
		line, err := piped.ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), err
	}
	// In raw mode Ctrl-C is a key, so it cannot leave the terminal with its echo off.
	before, err := term.MakeRaw(descriptor(os.Stdin))
	if err != nil {
		return "", err
	}
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, prompt)
	var line string
	if echo {
		line, err = terminal.ReadLine()
	} else {
		line, err = terminal.ReadPassword(prompt)
	}
	if errors.Is(err, io.EOF) {
		err = interruptedError("\nNothing was changed.")
	}
	return strings.TrimSpace(line), errors.Join(err, term.Restore(descriptor(os.Stdin), before))
}

// goAhead returns nil if the person says yes. Its error starts with undone, such as "nothing was changed".
func goAhead(question, undone string) error {
	if !isTerminal(os.Stdin) {
		return errors.New(undone + ", since there is no terminal to ask on: to go ahead, add --yes")
	}
	reply, err := ask(question+" [y/N] ", true)
	if err == nil && !strings.EqualFold(reply, "y") && !strings.EqualFold(reply, "yes") {
		err = errors.New(undone)
	}
	return err
}
