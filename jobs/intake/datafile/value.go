package datafile

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,29})(\.\d{1,30})?$`)

// IsNumber reports whether a text is a plain decimal number, and so a valid json.Number.
func IsNumber(text string) bool { return jsonNumber.MatchString(text) }

// Truth reads a text as true or false, in any of the usual spellings.
func Truth(text string) (truth, ok bool) {
	truth, ok = truths[strings.ToLower(strings.TrimSpace(text))]
	return truth, ok
}

// Value reads a node that no field gives a type, as JSON would have it. A number is a json.Number,
// so that 1.10 can still become the text that it was, and nulls are left out.
func (d *Decoder) Value(n *Node, at string) any {
	switch truth, isTruth := Truth(n.Text); {
	case n.Shape == Null:
		return nil
	case n.Shape == List:
		items := []any{}
		d.decodeSlice(n, at, reflect.ValueOf(&items).Elem())
		return items
	case n.Shape == Mapping:
		var fields map[string]any
		d.decodeMap(n, at, reflect.ValueOf(&fields).Elem())
		return fields
	case n.Bare && isTruth:
		return truth
	case n.Bare && IsNumber(n.Text):
		return json.Number(n.Text)
	default:
		var text string
		d.Decode(n, at, reflect.ValueOf(&text).Elem())
		return text
	}
}

// NodeOf is the reverse of Value. All of the node is on one line.
func NodeOf(value any, line int) *Node {
	n := &Node{Line: line}
	switch value := value.(type) {
	case nil:
	case []any:
		n.Shape = List
		for _, item := range value {
			n.Items = append(n.Items, NodeOf(item, line))
		}
	case map[string]any:
		n.Shape = Mapping
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.Fields = append(n.Fields, Field{key, line, NodeOf(value[key], line)})
		}
	case string:
		n.Shape, n.Text = Scalar, value
	default:
		n.Shape, n.Text, n.Bare = Scalar, fmt.Sprint(value), true
	}
	return n
}

// Get returns the value of a mapping's key, or nil. The node may be nil too.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, f := range n.Fields {
		if f.Key == key {
			return f.Value
		}
	}
	return nil
}
