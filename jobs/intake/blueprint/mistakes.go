package blueprint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

// CheckError is all that is wrong with one file, from the top down.
type CheckError struct {
	// File is its path, or else the blueprint's name.
	File string
	List []Mistake
}

// Mistake is what is wrong at one place. Line is 0 for something that is missing from the top level.
type Mistake struct {
	Line int
	models.Fault
}

// Error has a line for each mistake, as compilers write them and editors read them.
func (m *CheckError) Error() string {
	var lines []string
	for _, mistake := range m.List {
		lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", m.File, max(1, mistake.Line), mistake.Location, mistake.Message))
	}
	return strings.Join(lines, "\n")
}

func mistakesOf(name string, faults models.Faults, lines datafile.Lines) *CheckError {
	m := &CheckError{File: name}
	for _, fault := range faults {
		m.List = append(m.List, Mistake{lines.Of(fault.Location), fault})
	}
	slices.SortStableFunc(m.List, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return m
}

func unreadable(name string, err error) *CheckError {
	mistake := Mistake{Fault: models.Fault{Location: "the file", Message: "is too large, as it is or with its aliases written out"}}
	if located, ok := errors.AsType[*datafile.Error](err); ok {
		mistake.Line = located.Lines[0]
		mistake.Message = strings.TrimSuffix(located.Refusal.Faults[0].Message, fmt.Sprintf(" (line %d)", mistake.Line))
	}
	return &CheckError{name, []Mistake{mistake}}
}
