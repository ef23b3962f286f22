package models

import (
	"fmt"
	"strings"
	"time"
)

// Enumerate joins words as a sentence would, and counts those beyond the first `most`.
func Enumerate(words []string, most int) string {
	switch last := len(words) - 1; {
	case last < 0:
		return "nothing"
	case last == 0:
		return words[0]
	case last > most:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	default:
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
}

// Moment writes a time for a sentence, whose reader's zone is not known.
func Moment(t time.Time) string { return t.UTC().Format("2 January 2006 at 15:04 MST") }

func dated(t time.Time) string { return t.UTC().Format("2006-01-02 at 15:04 MST") }
