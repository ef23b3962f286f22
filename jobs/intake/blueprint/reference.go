package blueprint

import (
	"regexp"
	"strings"
)

// The first words of references.
const (
	parametersScope  = "parameters"
	environmentScope = "environment"
	resourcesScope   = "resources"
)

// A reference has a dot, which no variable of a shell has, so scripts need no escaping. A second $ escapes one.
var referencePattern = regexp.MustCompile(`\$?\$\{\s*([A-Za-z_]+)\.([\w-]+)(?:\.([\w.-]+))?\s*\}`)

// reference is ${scope.name} or ${scope.name.field}.
type reference struct{ scope, name, field string }

func (r reference) String() string {
	return "${" + strings.TrimSuffix(r.scope+"."+r.name+"."+r.field, ".") + "}"
}

// piece is a plain text or, if it has a scope, a reference.
type piece struct {
	text string
	reference
}

func split(text string) (pieces []piece) {
	done := 0
	for _, span := range referencePattern.FindAllStringIndex(text, -1) {
		if span[0] > done {
			pieces = append(pieces, piece{text: text[done:span[0]]})
		}
		if match := text[span[0]:span[1]]; strings.HasPrefix(match, "$$") {
			pieces = append(pieces, piece{text: match[1:]})
		} else {
			words := referencePattern.FindStringSubmatch(match)
			pieces = append(pieces, piece{reference: reference{words[1], words[2], words[3]}})
		}
		done = span[1]
	}
	if done < len(text) {
		pieces = append(pieces, piece{text: text[done:]})
	}
	return pieces
}

// wholeReference reports whether a text is one reference and nothing else.
func wholeReference(text string) (reference, bool) {
	if pieces := split(text); len(pieces) == 1 && pieces[0].scope != "" {
		return pieces[0].reference, true
	}
	return reference{}, false
}
