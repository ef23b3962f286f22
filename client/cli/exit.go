package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/slipway-portal/slipway/client"
)

// interruptedStatus is what a shell reports after SIGINT.
const interruptedStatus = 130

// interruptedError is what to tell someone who has pressed Ctrl-C.
type interruptedError string

func (e interruptedError) Error() string { return string(e) }

// untilInterrupted ends at Ctrl-C. Until it is called, Ctrl-C ends the process, as a read of
// standard input needs.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// The portal's messages name the fields of a file, and these the flags.
var adviceByCode = map[string]string{
	client.CodeUnauthorized:      "Check SLIPWAY_TOKEN, or run `slipway login`.",
	client.CodeInUse:             "To delete those too, add --cascade.",
	client.CodeDestructiveChange: "To accept the loss, add --allow-replace.",
}

// Exit ends the process with a command's error, if it has one.
func Exit(command *kong.Context, err error) {
	if err = cmp.Or(err, stdout.err); err == nil {
		return
	}
	prefix, indent, status := "slipway: error: ", "  ", 1
	if interrupted, ok := errors.AsType[interruptedError](err); ok {
		err, prefix, indent, status = interrupted, "", "", interruptedStatus
	}
	out := printer{command.Stderr}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		out.line("%s%s", prefix, line)
		prefix = indent
	}
	if advice := adviceByCode[client.CodeOf(err)]; advice != "" {
		out.line("%s", advice)
	}
	command.Exit(status)
}
