package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

// colours are the escape sequences that a boot prints.
var colours = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// tracking is the flags of the commands that start a request.
type tracking struct {
	NoWait bool `help:"Print the request's ID, and leave."`
	formatting
}

// track has start make a request, and sees that through unless told not to.
func (t tracking) track(ctx context.Context, s *session, start func(context.Context) (*client.Request, error)) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	request, err := start(ctx)
	switch {
	case errors.Is(err, context.Canceled):
		return interruptedError("Stopped before the portal answered. It may have accepted the change: see `slipway requests`.")
	case err != nil:
		return err
	case !t.NoWait:
		ended, err := s.follow(ctx, request)
		return t.conclude(s, request.ID, ended, err)
	case t.asText():
		s.out.line("%s", request.ID)
		return nil
	}
	return s.out.data(t.Output, request.JSON())
}

// conclude prints what following a request has come to.
func (f formatting) conclude(s *session, id string, request *client.Request, err error) error {
	goesOn := fmt.Sprintf("The work goes on: `slipway wait %s` follows it, and `slipway cancel %[1]s` stops it.", id)
	failure, failed := errors.AsType[*client.Failure](err)
	switch {
	case errors.Is(err, context.Canceled):
		return interruptedError("\nStopped watching. " + goesOn)
	case err != nil && !failed:
		return fmt.Errorf("%w\n%s", err, goesOn)
	case !f.asText():
		if err := s.out.data(f.Output, request.JSON()); err != nil {
			return err
		}
	case !failed:
		return printChanges(s, request)
	}
	if failed {
		return explainFailure(request, failure)
	}
	return nil
}

func explainFailure(request *client.Request, failure *client.Failure) error {
	lines := []string{fmt.Sprintf("the request failed (%s): %s", failure.Code, failure.Message), failure.Advice}
	if request.State == client.Cancelled {
		lines[0] = "the request was cancelled: " + failure.Message
	}
	if failure.CloudRequestID != "" {
		lines = append(lines, "The cloud's ID for the call is "+failure.CloudRequestID+".")
	}
	if request.Rollback != "" {
		lines = append(lines, "For its rollback: slipway describe "+request.Rollback)
	}
	if !slices.Contains([]string{"superseded", "abandoned", "rejected"}, failure.Code) {
		lines = append(lines, "To try again: slipway retry "+request.ID)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return errors.New(strings.Join(each(lines, escape), "\n"))
}

// printChanges lists what a request that has succeeded was asked for, and what else it has changed.
func printChanges(s *session, request *client.Request) error {
	// A log or a link stands alone, for a pager or a browser.
	if result, ok := request.Result.(map[string]any); ok {
		if text, ok := cmp.Or(result["output"], result["url"]).(string); ok {
			for line := range strings.Lines(colours.ReplaceAllString(text, "")) {
				s.out.line("%s", strings.TrimRight(line, "\r\n"))
			}
			return nil
		}
	}
	var rows [][]string
	for _, change := range request.Changes {
		if !change.Along || change.Verb != "none" {
			rows = append(rows, []string{change.Name, string(change.Kind), pastTense(request, change)})
		}
	}
	if len(rows) == 0 {
		s.notes.line("There was nothing to change.")
	}
	s.out.table("", rows)
	if request.Result != nil {
		return s.out.data("yaml", request.Result)
	}
	return nil
}

func pastTense(request *client.Request, change client.Change) string {
	switch {
	case change.Kind == "":
		return "did not exist"
	case actions[request.Action] != "" && !change.Along && (change.Verb != "none" || request.Action != client.ActionRepair):
		return actions[request.Action]
	case change.Verb == "none":
		return "unchanged"
	case request.Keep:
		return "forgotten"
	}
	return change.Verb + "d"
}
