package models

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
)

// OutageRetryAfter is the Retry-After of an answer with CodeUnavailable, in seconds.
const OutageRetryAfter = "5"

// Outage is a failure of the database as a whole, which passes once its cause is mended. The store
// returns one in place of the driver's error.
type Outage struct { //nolint:errname // named for what it is, and also kept as the store's state
	// Cause is a clause that anyone may be shown, such as "the database's disk is full".
	Cause string
	Err   error
}

func (o *Outage) Error() string { return o.Cause + ": " + o.Err.Error() }

// Unwrap returns the driver's error.
func (o *Outage) Unwrap() error { return o.Err }

const (
	causeFull       = "the database's disk is full"
	causeUnwritable = "the database's disk is full, failing or read-only"
	causeLost       = "the database cannot be reached"
	causeBusy       = "the database is overloaded"
)

// outageSigns goes by the drivers' words: SQLite's error type exists only in a build with cgo.
var outageSigns = []struct {
	cause   string
	phrases []string
}{
	{causeFull, []string{"database or disk is full", "disk I/O error: no space left", "SQLSTATE 53100"}},
	{causeUnwritable, []string{
		"disk I/O error", "unable to open database file", "attempt to write a readonly database", "SQLSTATE 25006", "SQLSTATE 58030",
	}},
	{causeBusy, []string{"database is locked", "SQLSTATE 53"}},
	{causeLost, []string{
		"failed to connect to `", "driver: bad connection", "conn closed", "sql: connection is already closed", "SQLSTATE 08", "SQLSTATE 57P0",
		"SQLSTATE 25P03", // this process was frozen in a transaction
	}},
}

// OutageCause returns the cause of the outage that an error's text tells of, or "".
func OutageCause(text string) string {
	for _, sign := range outageSigns {
		for _, phrase := range append([]string{sign.cause}, sign.phrases...) {
			if strings.Contains(text, phrase) {
				return sign.cause
			}
		}
	}
	return ""
}

// diagnose returns an error of the database as an *Outage if it is one, and else as it is.
func (s *Store) diagnose(ctx context.Context, err error) error {
	_, known := errors.AsType[*Outage](err)
	// A refusal may quote what was typed, and a caller that has given up says nothing of the database.
	if err == nil || known || CodeOf(err) != "" || ctx.Err() != nil {
		return err
	}
	// The loser of a deadlock is undone, and may be repeated. The database is well, so that is not kept.
	if strings.Contains(err.Error(), "SQLSTATE 40P01") {
		return &Outage{causeBusy, err}
	}
	cause := OutageCause(err.Error())
	if _, cut := errors.AsType[*net.OpError](err); cause == "" && (cut || errors.Is(err, io.ErrUnexpectedEOF)) {
		cause = causeLost
	}
	if cause == "" {
		return err
	}
	outage := &Outage{cause, err}
	s.outage.Store(outage)
	return outage
}

// Public returns what the person who asked may be told of an error: a refusal as it is, an outage
// as CodeUnavailable, and nil for any other.
func Public(err error) *Error {
	if outage, ok := errors.AsType[*Outage](err); ok {
		return Errorf(CodeUnavailable, "Slipway is unavailable, because %s. What it has accepted is safe, and goes on once that is mended. Try again in a moment.", outage.Cause)
	}
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}
