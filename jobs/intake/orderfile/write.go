package orderfile

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// writtenResource has its fields in the order that people write them.
type writtenResource struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind,omitempty"`
	Guarded
	Several
	Resource
	Spec spec.Spec `json:"spec,omitempty"`
}

// Write returns the YAML that ReadAll takes for this order. It has no IfNoneMatch, so that a file which makes
// things can be applied again. The only control character in it is the line feed, so it can be pasted into a terminal.
func Write(order intake.Order) (string, error) {
	file := struct {
		Intent
		Options
		Resources []writtenResource `json:"resources"`
	}{
		Intent{order.Action, order.Cascade, order.Keep, Particulars{Hard: order.Hard, Lines: order.Lines, Image: order.Image, ExpiresAt: order.ExpiresAt}},
		Options{AllowReplace: order.AllowReplace}, []writtenResource{},
	}
	if order.Action == models.ActionApply {
		file.Action = ""
	}
	if order.RollBack {
		file.OnFailure = "rollback"
	}
	if order.Timeout > 0 {
		file.Timeout = order.Timeout.String()
	}
	for _, item := range order.Items {
		written := writtenResource{Name: item.Name, Several: Several{item.Count}, Spec: item.Spec, Resource: Resource{
			Description: item.Description, Labels: item.Labels, Cloud: item.Cloud, Region: item.Region, Identity: item.Identity, Import: item.Import,
			ExpiresAt: item.ExpiresAt, Locked: item.Locked,
		}}
		written.IfMatch = strings.Trim(item.IfMatch, `"`)
		if item.Spec != nil {
			written.Kind = item.Spec.Kind()
		}
		file.Resources = append(file.Resources, written)
	}
	return asYAML(file)
}

// asYAML goes by way of JSON, for the fields' names and order.
func asYAML(value any) (string, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	tokens := json.NewDecoder(bytes.NewReader(encoded))
	tokens.UseNumber()
	document, err := nextNode(tokens)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(document)
	return text.String(), err
}

func nextNode(tokens *json.Decoder) (*yaml.Node, error) {
	token, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = map[json.Delim]yaml.Kind{'{': yaml.MappingNode, '[': yaml.SequenceNode}[token]
		for tokens.More() {
			child, err := nextNode(tokens)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = tokens.Token()
	case json.Number:
		node.Value = token.String()
	case string:
		if needsEscapes(token) {
			node.Tag, node.Value, node.Style = "!!str", token, yaml.DoubleQuotedStyle
		} else {
			err = node.Encode(token)
		}
	default:
		err = node.Encode(token)
	}
	return node, err
}

// needsEscapes is also true of what only an empty line or a space at a block's edge would hold, which copying
// loses, and of YAML's merge key.
func needsEscapes(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) ||
		strings.TrimLeft(text, " \n") != text || strings.HasSuffix(text, "\n\n") || text == "<<"
}
