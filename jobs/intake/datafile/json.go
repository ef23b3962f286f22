package datafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// jsonParser builds nodes from tokens, which unlike decoded values keep their lines and duplicates.
type jsonParser struct {
	budget
	text   string
	tokens *json.Decoder
	// line is that of offset, the end of the last token.
	line, offset int
}

// parseJSON reads one value, or several in a row as jq writes them.
func parseJSON(text string) ([]*Node, error) {
	p := jsonParser{text: text, tokens: json.NewDecoder(strings.NewReader(text)), line: 1}
	p.tokens.UseNumber()
	var documents []*Node
	for end := len(strings.TrimRight(text, " \t\n")); p.offset < end; {
		document, err := p.value(1)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func (p *jsonParser) value(depth int) (*Node, error) {
	token, err := p.next()
	if err != nil {
		return nil, err
	}
	n := &Node{Line: p.line}
	switch token {
	case nil:
	case json.Delim('['):
		n.Shape, err = List, p.members(n, depth, p.item)
	case json.Delim('{'):
		n.Shape, err = Mapping, p.members(n, depth, p.field)
	default:
		_, quoted := token.(string)
		n.Shape, n.Text, n.Bare = Scalar, fmt.Sprint(token), !quoted
	}
	return n, err
}

func (p *jsonParser) members(n *Node, depth int, member func(*Node, int) error) error {
	if depth > maxDepth {
		return tooDeep(n.Line)
	}
	for p.tokens.More() {
		if err := member(n, depth+1); err != nil {
			return err
		}
	}
	_, err := p.next()
	return err
}

func (p *jsonParser) item(n *Node, depth int) error {
	item, err := p.value(depth)
	n.Items = append(n.Items, item)
	return err
}

func (p *jsonParser) field(n *Node, depth int) error {
	key, err := p.value(depth)
	if err != nil {
		return err
	}
	value, err := p.value(depth)
	n.Fields = append(n.Fields, Field{key.Text, key.Line, value})
	return err
}

func (p *jsonParser) next() (json.Token, error) {
	token, err := p.tokens.Token()
	offset := int(p.tokens.InputOffset())
	p.line, p.offset = p.line+strings.Count(p.text[p.offset:offset], "\n"), offset
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, &syntaxError{p.line, "it ends too soon"}
	case err != nil && strings.HasPrefix(p.text[offset:], "/"):
		return nil, &syntaxError{p.line, "it has a comment, which only YAML may have, after a #"}
	case err != nil:
		return nil, &syntaxError{p.line, err.Error()}
	}
	return token, p.spend(1, 0)
}
