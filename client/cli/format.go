package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// formatting is the flag of the commands that can print data in place of text.
type formatting struct {
	Output string `short:"o" enum:"text,json,yaml" default:"text" help:"The format of the result: text, json or yaml."`
}

func (f formatting) asText() bool { return f.Output == "text" }

// answer is what came from the portal. It is printed as it came, with fields that we do not know.
type answer interface{ JSON() json.RawMessage }

func items[T answer](answers []T) any {
	return map[string]any{"items": each(answers, T.JSON)}
}

// data prints a value as "json" or "yaml".
func (p printer) data(format string, value any) error {
	text, err := encodeJSON(value, "  ")
	if err == nil && format == "yaml" {
		text, err = toYAML(text)
	}
	if err == nil {
		_, err = io.WriteString(p, text)
	}
	return err
}

// encodeJSON writes one line if there is no indent.
func encodeJSON(value any, indent string) (string, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return escapeLines(text.String()), err
}

// toYAML keeps the order of the keys.
func toYAML(jsonText string) (string, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(jsonText), &document); err != nil {
		return "", err
	}
	restyle(&document)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(&document)
	return escapeLines(text.String()), err
}

// restyle drops JSON's braces, and its quotes wherever the text is the same without them.
func restyle(node *yaml.Node) {
	for _, child := range node.Content {
		restyle(child)
	}
	if node.Kind != yaml.ScalarNode {
		node.Style = 0
		return
	}
	// Only between double quotes is an escape read back as its character.
	needsEscapes := strings.ContainsFunc(node.Value, func(r rune) bool { return r != '\n' && hazardous(r) })
	var plain yaml.Node
	if node.Tag == "!!str" && !needsEscapes && plain.Encode(node.Value) == nil && plain.Tag == "!!str" && plain.Value == node.Value &&
		strings.TrimLeft(node.Value, " \n") == node.Value {
		node.Style = plain.Style
	}
}
