package web

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}

func capital(text string) string {
	first := initial(text)
	return strings.ToUpper(first) + text[len(first):]
}

// sentence makes a sentence of a fault, which is written to follow its field's location. One that
// starts with a name keeps that name's letter case.
func sentence(label, fault string) string {
	switch first, _, _ := strings.Cut(fault, " "); {
	case slices.Contains([]string{"is", "has", "must", "cannot", "holds", "does", "was", "needs"}, first):
		fault = label + " " + fault
	case slices.Contains([]string{"a", "the", "this", "only", "more"}, first):
		fault = capital(fault)
	}
	if strings.HasSuffix(fault, "?") || strings.HasSuffix(fault, ".") {
		return fault
	}
	return fault + "."
}
