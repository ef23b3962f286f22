package cloudconfig

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is a YAML or JSON file. It is kept as nodes, which have line numbers and the text as it
// was typed: a password such as 007 or 1e5 must not pass through a number.
type document struct {
	path string
	root *yaml.Node
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func parseDocument(path string, data []byte) (*document, error) {
	text := decodeText(data)
	if json.Valid([]byte(text)) {
		text = jsonString.ReplaceAllStringFunc(text, requote)
	}
	var top yaml.Node
	if err := yaml.Unmarshal([]byte(text), &top); err != nil {
		return nil, syntaxError(path, text, err)
	}
	doc := &document{path: path}
	if len(top.Content) > 0 {
		doc.root = top.Content[0]
	}
	return doc, nil
}

// requote rewrites a JSON string without the escapes that the YAML parser lacks, such as \/.
func requote(literal string) string {
	var text string
	if json.Unmarshal([]byte(literal), &text) != nil {
		return literal
	}
	return strconv.Quote(text)
}

// field is one pair of a mapping.
type field struct {
	line int
	node *yaml.Node
}

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// fields reads a mapping as Python does: of two equal keys the last counts, and << merges. It
// returns nothing for any other node.
func fields(n *yaml.Node) map[string]field {
	all := map[string]field{}
	collect(n, all, map[*yaml.Node]bool{})
	return all
}

// collect adds the pairs that all lacks. It visits no node twice, so that aliases can't blow up.
func collect(n *yaml.Node, all map[string]field, seen map[*yaml.Node]bool) {
	if n = resolve(n); n == nil || n.Kind != yaml.MappingNode || seen[n] {
		return
	}
	seen[n] = true
	var merged []*yaml.Node
	for i := len(n.Content) - 2; i >= 0; i -= 2 {
		key, node := n.Content[i], resolve(n.Content[i+1])
		if key.Tag == "!!merge" {
			merged = append(merged, items(node)...)
		} else if _, ok := all[key.Value]; !ok {
			all[key.Value] = field{key.Line, node}
		}
	}
	for _, m := range merged {
		collect(m, all, seen)
	}
}

// items returns the items of a list, or else the node alone.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil || n.Tag == "!!null":
		return nil
	case n.Kind != yaml.SequenceNode:
		return []*yaml.Node{n}
	}
	list := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		list[i] = resolve(item)
	}
	return list
}

// settings flattens an entry and its auth block.
func (d *document) settings(n *yaml.Node) settings {
	return d.scalars(n).with(d.scalars(fields(n)["auth"].node))
}

func (d *document) scalars(n *yaml.Node) settings {
	s := settings{}
	for name, f := range fields(n) {
		key := strings.ReplaceAll(name, "-", "_")
		v := value{field: name, place: position(d.path, f.line)}
		switch {
		case f.node.Tag == "!!null":
		case f.node.Kind == yaml.ScalarNode && strings.HasPrefix(f.node.Tag, "!!"):
			v.text = f.node.Value
		case f.node.Kind == yaml.SequenceNode && (key == "region_name" || strings.HasSuffix(key, "interface")):
			for _, item := range items(f.node) {
				v.text += item.Value + ","
			}
		default:
			v.flaw = "is not read as text: put it in quotes"
		}
		s[key] = v
	}
	return s.normalize()
}
