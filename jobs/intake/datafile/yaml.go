package datafile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const mergeTag = "!!merge"

// Any other tag, such as !include, asks for something that would not be done.
var plainTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!seq", "!!map", mergeTag}

var versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)

// expander builds nodes from YAML's, writing out each alias as long as the budget lasts.
type expander struct {
	*budget
	// open holds the anchors that are being written out.
	open map[*yaml.Node]bool
}

func parseYAML(text string, spent *budget) ([]*Node, error) {
	// The parser refuses any version but 1.1. They differ in how scalars are typed, which does not matter here.
	text = versionDirective.ReplaceAllString(text, "%YAML 1.1")
	sources, err := yamlDocuments(text)
	if err != nil {
		return nil, explainYAML(text, err)
	}
	e := expander{budget: spent, open: map[*yaml.Node]bool{}}
	documents := make([]*Node, len(sources))
	for i, source := range sources {
		if documents[i], err = e.expand(source, 1); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

func yamlDocuments(text string) (roots []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

func (e *expander) expand(source *yaml.Node, depth int) (*Node, error) {
	if err := e.spend(1, len(source.Value)); err != nil {
		return nil, err
	}
	switch tag := source.ShortTag(); {
	case source.Kind == yaml.AliasNode:
		return e.alias(source, depth)
	case !slices.Contains(plainTags, tag):
		return nil, Unreadable(source.Line, "has a YAML tag, which means nothing here; put text that starts with ! in quotes")
	case source.Kind == yaml.ScalarNode && tag == "!!null":
		return &Node{Line: source.Line}, nil
	case source.Kind == yaml.ScalarNode:
		return &Node{Shape: Scalar, Line: source.Line, Text: source.Value, Bare: tag == "!!int" || tag == "!!float" || tag == "!!bool"}, nil
	case depth > maxDepth:
		return nil, tooDeep(source.Line)
	case source.Kind == yaml.SequenceNode:
		return e.list(source, depth)
	default:
		return e.mapping(source, depth)
	}
}

func (e *expander) alias(source *yaml.Node, depth int) (*Node, error) {
	if e.open[source.Alias] {
		return nil, Unreadable(source.Line, "has an alias inside its own anchor")
	}
	e.open[source.Alias] = true
	defer delete(e.open, source.Alias)
	return e.expand(source.Alias, depth)
}

func (e *expander) list(source *yaml.Node, depth int) (*Node, error) {
	n := &Node{Shape: List, Line: source.Line}
	for _, child := range source.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.Items = append(n.Items, item)
	}
	return n, nil
}

func (e *expander) mapping(source *yaml.Node, depth int) (*Node, error) {
	n := &Node{Shape: Mapping, Line: source.Line}
	var merged *yaml.Node
	for pair := range slices.Chunk(source.Content, 2) {
		if pair[0].ShortTag() == mergeTag {
			if merged != nil {
				return nil, Unreadable(pair[0].Line, "has << twice in one mapping; write <<: [*first, *second]")
			}
			merged = pair[1]
			continue
		}
		key, err := e.expand(pair[0], depth+1)
		if err != nil {
			return nil, err
		}
		if key.Shape > Scalar {
			return nil, Unreadable(key.Line, "has %v where a key should be; is a {{ placeholder }} still to be filled in?", key.Shape)
		}
		if key.Shape == Null {
			key.Text = pair[0].Value // a label may well be named null
		}
		value, err := e.expand(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		n.Fields = append(n.Fields, Field{key.Text, key.Line, value})
	}
	if merged == nil {
		return n, nil
	}
	return n, e.merge(n, merged, depth)
}

// merge adds the fields of a merge key's mappings that n lacks. The first to have a key wins.
func (e *expander) merge(n *Node, source *yaml.Node, depth int) error {
	if source.Kind != yaml.AliasNode {
		depth++
	}
	merged, err := e.expand(source, depth)
	if err != nil {
		return err
	}
	others := merged.Items
	if merged.Shape != List {
		others = []*Node{merged}
	}
	taken, added := map[string]bool{}, n.Fields
	for _, other := range others {
		if other.Shape != Mapping {
			return Unreadable(source.Line, "merges %v with <<, which takes mappings", other.Shape)
		}
		if err := e.spend(len(other.Fields), 0); err != nil {
			return err
		}
		for _, f := range added {
			taken[f.Key] = true
		}
		added = slices.DeleteFunc(other.Fields, func(f Field) bool { return taken[f.Key] })
		n.Fields = append(n.Fields, added...)
	}
	return nil
}
