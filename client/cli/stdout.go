package cli

import (
	"cmp"
	"io"
	"os"
)

// stdout is where results go. Exit fails a command whose result was cut short, as by a full disk.
var stdout = &watchedWriter{to: os.Stdout}

// watchedWriter keeps its first error.
type watchedWriter struct {
	to  io.Writer
	err error
}

func (w *watchedWriter) Write(text []byte) (int, error) {
	n, err := w.to.Write(text)
	w.err = cmp.Or(w.err, err)
	return n, err
}
