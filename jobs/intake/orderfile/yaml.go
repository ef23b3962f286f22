package orderfile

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
	budget
	// open holds the anchors that are being written out.
	open map[*yaml.Node]bool
}

func parseYAML(text string) ([]*node, error) {
	// The parser refuses any version but 1.1. They differ in how scalars are typed, which does not matter here.
	text = versionDirective.ReplaceAllString(text, "%YAML 1.1")
	sources, err := yamlDocuments(text)
	if err != nil {
		return nil, explainYAML(text, err)
	}
	e := expander{open: map[*yaml.Node]bool{}}
	documents := make([]*node, len(sources))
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

func (e *expander) expand(source *yaml.Node, depth int) (*node, error) {
	if err := e.spend(1, len(source.Value)); err != nil {
		return nil, err
	}
	switch tag := source.ShortTag(); {
	case source.Kind == yaml.AliasNode:
		return e.alias(source, depth)
	case !slices.Contains(plainTags, tag):
		return nil, unreadable(source.Line, "has a YAML tag, which means nothing here; put text that starts with ! in quotes")
	case source.Kind == yaml.ScalarNode && tag == "!!null":
		return &node{line: source.Line}, nil
	case source.Kind == yaml.ScalarNode:
		return &node{shape: scalar, line: source.Line, text: source.Value}, nil
	case depth > MaxDepth:
		return nil, tooDeep(source.Line)
	case source.Kind == yaml.SequenceNode:
		return e.list(source, depth)
	default:
		return e.mapping(source, depth)
	}
}

func (e *expander) alias(source *yaml.Node, depth int) (*node, error) {
	if e.open[source.Alias] {
		return nil, unreadable(source.Line, "has an alias inside its own anchor")
	}
	e.open[source.Alias] = true
	defer delete(e.open, source.Alias)
	return e.expand(source.Alias, depth)
}

func (e *expander) list(source *yaml.Node, depth int) (*node, error) {
	n := &node{shape: list, line: source.Line}
	for _, child := range source.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	return n, nil
}

func (e *expander) mapping(source *yaml.Node, depth int) (*node, error) {
	n := &node{shape: mapping, line: source.Line}
	var merged *yaml.Node
	for pair := range slices.Chunk(source.Content, 2) {
		if pair[0].ShortTag() == mergeTag {
			if merged != nil {
				return nil, unreadable(pair[0].Line, "has << twice in one mapping; write <<: [*first, *second]")
			}
			merged = pair[1]
			continue
		}
		key, err := e.expand(pair[0], depth+1)
		if err != nil {
			return nil, err
		}
		if key.shape > scalar {
			return nil, unreadable(key.line, "has %v where a key should be; is a {{ placeholder }} still to be filled in?", key.shape)
		}
		if key.shape == null {
			key.text = pair[0].Value // a label may well be named null
		}
		value, err := e.expand(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		n.fields = append(n.fields, field{key.text, key.line, value})
	}
	if merged == nil {
		return n, nil
	}
	return n, e.merge(n, merged, depth)
}

// merge adds the fields of a merge key's mappings that n lacks. The first to have a key wins.
func (e *expander) merge(n *node, source *yaml.Node, depth int) error {
	if source.Kind != yaml.AliasNode {
		depth++
	}
	merged, err := e.expand(source, depth)
	if err != nil {
		return err
	}
	others := merged.items
	if merged.shape != list {
		others = []*node{merged}
	}
	taken, added := map[string]bool{}, n.fields
	for _, other := range others {
		if other.shape != mapping {
			return unreadable(source.Line, "merges %v with <<, which takes mappings", other.shape)
		}
		if err := e.spend(len(other.fields), 0); err != nil {
			return err
		}
		for _, f := range added {
			taken[f.key] = true
		}
		added = slices.DeleteFunc(other.fields, func(f field) bool { return taken[f.key] })
		n.fields = append(n.fields, added...)
	}
	return nil
}
