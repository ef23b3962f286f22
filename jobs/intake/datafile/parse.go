package datafile

import (
	"errors"
	"regexp"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// Shape is what sort of value a node is.
type Shape int

// The shapes.
const (
	Null Shape = iota
	Scalar
	List
	Mapping
)

func (s Shape) String() string {
	return [...]string{Null: "nothing", Scalar: "a single value", List: "a list", Mapping: "a mapping"}[s]
}

// Node is a value of either format, with aliases and merge keys resolved.
type Node struct {
	Shape Shape
	Line  int
	// Text is a scalar as it was written. Its type is for its field to say.
	Text string
	// Bare is set on a scalar that its format takes for a number or a truth value.
	Bare   bool
	Items  []*Node
	Fields []Field
}

// Field is one entry of a mapping, which may hold a key twice.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

// Has reports whether a mapping has any of the keys.
func (n *Node) Has(keys ...string) bool {
	return slices.ContainsFunc(n.Fields, func(f Field) bool { return slices.Contains(keys, f.Key) })
}

var startsAsJSON = regexp.MustCompile(`^[\s\[]*(\{\s*)?(//|/\*|$)|^[\s\[]*\{\s*"`)

// Parse returns the documents of a file, apart from empty ones.
func Parse(data []byte) ([]*Node, error) { return new(Batch).Parse(data) }

// Batch parses files that share the limit on what aliases may add up to.
type Batch struct{ spent budget }

// Parse is as the function.
func (b *Batch) Parse(data []byte) ([]*Node, error) {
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
		documents, err = parseYAML(text, &b.spent)
		if notYAML, ok := errors.AsType[*syntaxError](err); ok {
			if startsAsJSON.MatchString(text) {
				return nil, Unreadable(notJSON.line, "is not valid JSON: %v", notJSON)
			}
			return nil, Unreadable(notYAML.line, "is not valid YAML: %v", notYAML)
		}
	}
	return slices.DeleteFunc(documents, func(n *Node) bool { return n.Shape == Null }), err
}

// ParseOne returns the one mapping that a file holds, or nil if it is empty.
func ParseOne(data []byte) (*Node, error) {
	documents, err := Parse(data)
	switch {
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, Unreadable(documents[1].Line, "has a second document, and this route takes one")
	case documents[0].Shape != Mapping:
		return nil, Unreadable(documents[0].Line, "must be a mapping of fields to values, not %v", documents[0].Shape)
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
	return Unreadable(line, "is nested more than %d levels deep", maxDepth)
}
