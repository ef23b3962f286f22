package datafile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

// WholeFile is the location of a fault that is in no one field.
const WholeFile = "body"

// Error is a refusal whose faults have been traced to the file.
type Error struct {
	Refusal *models.Error
	// Lines has the line of each of the refusal's faults, or 0 for one that is not about the file.
	Lines []int
	// Files has the name of each fault's file, if there are several.
	Files []string
}

func (e *Error) Error() string { return e.Refusal.Error() }

// Unwrap returns the refusal.
func (e *Error) Unwrap() error { return e.Refusal }

// Locate turns a refusal into an *Error, whose messages name their lines too, and whose locations
// have passed through rename, unless that is nil. It returns anything else as it is.
func (l Lines) Locate(err error, rename func(string) string) error {
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok || len(refusal.Faults) == 0 {
		return err
	}
	located := &Error{Refusal: &models.Error{Code: refusal.Code, Message: refusal.Message}}
	for _, fault := range refusal.Faults {
		line := l.Of(fault.Location)
		if rename != nil {
			fault.Location = rename(fault.Location)
		}
		located.add(fault, line)
	}
	return located
}

func (e *Error) add(fault models.Fault, line int) {
	if line > 0 {
		fault.Message += fmt.Sprintf(" (line %d)", line)
	}
	e.Refusal.Faults, e.Lines = append(e.Refusal.Faults, fault), append(e.Lines, line)
}

// Unreadable refuses a file that cannot be taken apart into fields.
func Unreadable(line int, format string, args ...any) error {
	err := &Error{Refusal: &models.Error{Code: models.CodeInvalid}}
	err.add(models.Fault{Location: WholeFile, Message: fmt.Sprintf(format, args...)}, line)
	err.Refusal.Message = "The body " + err.Refusal.Faults[0].Message + ". Nothing was stored."
	return err
}

// Lines maps locations to where they are written.
type Lines map[string]int

// Of returns the line of a field or, if it was left out, of the nearest one that would hold it.
func (l Lines) Of(location string) int {
	for location != "" && l[location] == 0 {
		location = location[:max(0, strings.LastIndexAny(location, ".["))]
	}
	return l[location]
}

func join(at, key string) string { return strings.TrimPrefix(at+"."+key, ".") }
