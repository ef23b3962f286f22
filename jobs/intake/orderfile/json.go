package orderfile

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
func parseJSON(text string) ([]*node, error) {
	p := jsonParser{text: text, tokens: json.NewDecoder(strings.NewReader(text)), line: 1}
	p.tokens.UseNumber()
	var documents []*node
	for end := len(strings.TrimRight(text, " \t\n")); p.offset < end; {
		document, err := p.value(1)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func (p *jsonParser) value(depth int) (*node, error) {
	token, err := p.next()
	if err != nil {
		return nil, err
	}
	n := &node{line: p.line}
	switch token {
	case nil:
	case json.Delim('['):
		n.shape, err = list, p.members(n, depth, p.item)
	case json.Delim('{'):
		n.shape, err = mapping, p.members(n, depth, p.field)
	default:
		n.shape, n.text = scalar, fmt.Sprint(token)
	}
	return n, err
}

func (p *jsonParser) members(n *node, depth int, member func(*node, int) error) error {
	if depth > MaxDepth {
		return tooDeep(n.line)
	}
	for p.tokens.More() {
		if err := member(n, depth+1); err != nil {
			return err
		}
	}
	_, err := p.next()
	return err
}

func (p *jsonParser) item(n *node, depth int) error {
	item, err := p.value(depth)
	n.items = append(n.items, item)
	return err
}

func (p *jsonParser) field(n *node, depth int) error {
	key, err := p.value(depth)
	if err != nil {
		return err
	}
	value, err := p.value(depth)
	n.fields = append(n.fields, field{key.text, key.line, value})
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
