package orderfile

import (
	"errors"
	"regexp"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// shape is what sort of value a node is.
type shape int

const (
	null shape = iota
	scalar
	list
	mapping
)

func (s shape) String() string {
	return [...]string{null: "nothing", scalar: "a single value", list: "a list", mapping: "a mapping"}[s]
}

// node is a value of either format, with aliases and merge keys resolved.
type node struct {
	shape shape
	line  int
	// text is a scalar as it was written. Its type is for its field to say.
	text   string
	items  []*node
	fields []field
}

// field is one entry of a mapping, which may hold a key twice.
type field struct {
	key   string
	line  int
	value *node
}

func (n *node) has(keys ...string) bool {
	return slices.ContainsFunc(n.fields, func(f field) bool { return slices.Contains(keys, f.key) })
}

var startsAsJSON = regexp.MustCompile(`^[\s\[]*(\{\s*)?(//|/\*|$)|^[\s\[]*\{\s*"`)

// parse returns the documents of a file, apart from empty ones.
func parse(data []byte) ([]*node, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	text, err := plainText(data)
	if err != nil {
		return nil, err
	}
	// JSON goes first, since YAML parsers refuse some of it: tabs, long keys, surrogate pairs.
	documents, err := parseJSON(text)
	if notJSON, ok := errors.AsType[*syntaxError](err); ok {
		documents, err = parseYAML(text)
		if notYAML, ok := errors.AsType[*syntaxError](err); ok {
			if startsAsJSON.MatchString(text) {
				return nil, unreadable(notJSON.line, "is not valid JSON: %v", notJSON)
			}
			return nil, unreadable(notYAML.line, "is not valid YAML: %v", notYAML)
		}
	}
	return slices.DeleteFunc(documents, func(n *node) bool { return n.shape == null }), err
}

// parseOne returns the one mapping that a file holds, or nil if it is empty.
func parseOne(data []byte) (*node, error) {
	documents, err := parse(data)
	switch {
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, unreadable(documents[1].line, "has a second document, and this route takes one")
	case documents[0].shape != mapping:
		return nil, unreadable(documents[0].line, "must be a mapping of fields to values, not %v", documents[0].shape)
	}
	return documents[0], nil
}

// syntaxError means that a text is not in the format that was tried.
type syntaxError struct {
	line    int
	problem string
}

func (e *syntaxError) Error() string { return e.problem }

// budget counts what a file grows to as it is read.
type budget struct{ values, bytes int }

func (b *budget) spend(values, bytes int) error {
	b.values, b.bytes = b.values+values, b.bytes+bytes
	if b.values > maxValues || b.bytes > maxExpandedBytes {
		return models.Errorf(models.CodeTooLarge,
			"With any aliases written out, the body is too large: the most is %d values and %d MiB. Split the request.",
			maxValues, maxExpandedBytes>>20)
	}
	return nil
}

func tooDeep(line int) error {
	return unreadable(line, "is nested more than %d levels deep", MaxDepth)
}
