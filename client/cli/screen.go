package cli

import (
	"bytes"
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"
)

const (
	cursorUp   = "\x1b[%dA"
	eraseBelow = "\r\x1b[J"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

// screen is standard error: lines that stay and, on a terminal, a footer that is drawn again and again.
type screen struct {
	file *os.File
	live bool

	mu     sync.Mutex
	footer []string
}

func newScreen(file *os.File) *screen {
	return &screen{file: file, live: isTerminal(file) && os.Getenv("TERM") != "dumb"}
}

// line prints above the footer.
func (s *screen) line(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	frame := s.erased()
	printer{frame}.line(format, args...)
	s.draw(frame)
}

// setFooter does nothing in a pipe. On a terminal that is too low, it keeps the last lines.
func (s *screen) setFooter(lines []string) {
	if !s.live {
		return
	}
	if _, height, err := term.GetSize(descriptor(s.file)); err == nil && height > 1 {
		lines = lines[max(0, len(lines)-height+1):]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	frame := s.erased()
	s.footer = lines
	s.draw(frame)
}

// erased starts a frame, which is written at once so that it does not flicker.
func (s *screen) erased() *bytes.Buffer {
	frame := new(bytes.Buffer)
	if len(s.footer) > 0 {
		fmt.Fprintf(frame, cursorUp+eraseBelow, len(s.footer))
	}
	return frame
}

func (s *screen) draw(frame *bytes.Buffer) {
	if len(s.footer) > 0 {
		// With wrapping off, a line takes one row, however wide its characters are.
		frame.WriteString(wrapOff)
		for _, line := range s.footer {
			printer{frame}.line("%s", line)
		}
		frame.WriteString(wrapOn)
	}
	_, _ = frame.WriteTo(s.file) // the work goes on, whether or not anyone can see it
}
