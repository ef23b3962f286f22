package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

func attribute(node *html.Node, key string) (value string, has bool) {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func textIn(node *html.Node) string {
	var text strings.Builder
	for n := range node.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// find returns the first element with this value of an attribute.
func (p *shown) find(key, value string) *html.Node {
	p.tab.t.Helper()
	for node := range p.root.Descendants() {
		if got, has := attribute(node, key); has && got == value {
			return node
		}
	}
	p.tab.t.Fatalf("%s (%d) has no element with %s=%q:\n%s", p.route, p.status, key, value, textIn(p.root))
	return nil
}

// each lists the values of an attribute inside the element with this ID.
func (p *shown) each(id, key string) (values []string) {
	p.tab.t.Helper()
	for node := range p.find("id", id).Descendants() {
		if value, has := attribute(node, key); has {
			values = append(values, value)
		}
	}
	return values
}

func (p *shown) is(status int) *shown {
	p.tab.t.Helper()
	if p.status != status {
		p.tab.t.Fatalf("%s answered %d, want %d:\n%s", p.route, p.status, status, textIn(p.root))
	}
	return p
}

// says checks the text of the element with this ID.
func (p *shown) says(id string, phrases ...string) *shown {
	p.tab.t.Helper()
	text := textIn(p.find("id", id))
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			p.tab.t.Errorf("#%s of %s does not say %q:\n%s", id, p.route, phrase, text)
		}
	}
	return p
}

func (p *shown) omits(phrases ...string) *shown {
	p.tab.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.html, phrase) {
			p.tab.t.Errorf("%s holds %q", p.route, phrase)
		}
	}
	return p
}

func (p *shown) lists(id, key string, want ...string) *shown {
	p.tab.t.Helper()
	if got := p.each(id, key); !slices.Equal(got, want) {
		p.tab.t.Errorf("#%s of %s has %s %q, want %q", id, p.route, key, got, want)
	}
	return p
}

// values returns what a browser would send of the page's form as it stands.
func (p *shown) values() url.Values {
	values := url.Values{}
	for node := range p.find("id", "main").Descendants() {
		name, named := attribute(node, "name")
		value, _ := attribute(node, "value")
		kind, _ := attribute(node, "type")
		_, checked := attribute(node, "checked")
		switch {
		case !named:
		case node.Data == "input" && (checked || kind != "radio" && kind != "checkbox"):
			values.Add(name, value)
		case node.Data == "textarea":
			values.Add(name, strings.ReplaceAll(textIn(node), "\n", "\r\n"))
		case node.Data == "select":
			for option := range node.ChildNodes() {
				if _, selected := attribute(option, "selected"); selected || !values.Has(name) {
					value, _ = attribute(option, "value")
					values.Set(name, value)
				}
			}
		}
	}
	return values
}

// submit sends the page's form with these names and values typed in.
func (p *shown) submit(typed ...string) *shown {
	p.tab.t.Helper()
	values := p.values()
	for pair := range slices.Chunk(typed, 2) {
		values.Set(pair[0], pair[1])
	}
	return p.tab.send(http.MethodPost, p.route, values)
}

// succeeds checks that this is a request's page, does the work, and returns the page as it then is.
func (p *shown) succeeds() *shown {
	p.tab.t.Helper()
	p.is(http.StatusOK).find("id", "request")
	p.tab.Settle()
	page := p.tab.get(p.route)
	page.find("id", "outcome")
	return page
}
