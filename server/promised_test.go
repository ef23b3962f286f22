package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/slipway-portal/slipway/client/cli"
	"github.com/slipway-portal/slipway/e2e/promised"
)

func TestPromisedCommandsStay(t *testing.T) {
	parser, err := kong.New(new(struct {
		Commands
		Client cli.Commands `embed:""`
	}), append(Parsing(), cli.Parsing()...)...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, command := range parser.Model.Leaves(false) {
		name := command.FullPath()
		lines = append(lines, name)
		for i := range command.Positional {
			lines = append(lines, fmt.Sprint(name, " ARGUMENT", i+1))
		}
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			lines = append(lines, flagLines(name, flag)...)
		}
	}
	promised.Keep(t, "commands", lines)
}

// flagLines stands for a key of the --config file too, which has its flag's name.
func flagLines(command string, flag *kong.Flag) (lines []string) {
	if flag.Name == "help" {
		return nil
	}
	for _, name := range append([]string{flag.Name}, flag.Aliases...) {
		lines = append(lines, command+" --"+name)
	}
	if flag.Short != 0 {
		lines = append(lines, fmt.Sprintf("%s -%c", command, flag.Short))
	}
	for value := range strings.FieldsFuncSeq(flag.Enum, func(r rune) bool { return r == ',' }) {
		lines = append(lines, command+" --"+flag.Name+"="+value)
	}
	for _, variable := range flag.Envs {
		lines = append(lines, "$"+variable)
	}
	return lines
}

func TestPromisedRoutesStay(t *testing.T) {
	router, reply := startPortal(t).Router, httptest.NewRecorder()
	router.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/v1/openapi.json", nil))
	var document struct {
		Paths      map[string]map[string]operation
		Components struct{ Schemas map[string]*shape }
	}
	if err := json.Unmarshal(reply.Body.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	var lines []string
	forPrograms, parameter := regexp.MustCompile(`^/(api/|broker/|healthz|readyz|metrics|openapi)`), regexp.MustCompile(`[:*]\w+`)
	for _, route := range router.Routes() {
		if forPrograms.MatchString(route.Path) {
			lines = append(lines, route.Method+" "+parameter.ReplaceAllString(route.Path, "*"))
		}
	}
	for route, methods := range document.Paths {
		for method, op := range methods {
			lines = append(lines, op.lines(strings.ToUpper(method)+" "+route)...)
		}
	}
	for name, schema := range document.Components.Schemas {
		lines = append(lines, schema.lines(name)...)
	}
	promised.Keep(t, "api", lines)
}

type operation struct {
	OperationID string
	Parameters  []struct {
		In, Name string
		Schema   *shape
	}
	RequestBody payload
	Responses   map[string]payload
}

func (op operation) lines(route string) []string {
	lines := append(op.RequestBody.lines(op.OperationID+" body"), op.OperationID+" is "+route)
	for _, parameter := range op.Parameters {
		lines = append(lines, parameter.Schema.lines(op.OperationID+" "+parameter.In+" "+parameter.Name)...)
	}
	for status, response := range op.Responses {
		if status != "default" {
			lines = append(lines, response.lines(op.OperationID+" "+status)...)
		}
	}
	return lines
}

type payload struct {
	Headers map[string]any
	Content map[string]struct{ Schema *shape }
}

func (p payload) lines(at string) (lines []string) {
	for name := range p.Headers {
		lines = append(lines, at+" header "+name)
	}
	for format, content := range p.Content {
		lines = append(lines, content.Schema.lines(at+" "+format)...)
	}
	return lines
}

// shape is a JSON schema.
type shape struct {
	Ref          string `json:"$ref"`
	Type         any
	Enum         []any
	Items        *shape
	Properties   map[string]*shape
	AnyOf, OneOf []*shape
}

func (s *shape) lines(at string) (lines []string) {
	if s == nil {
		return nil
	}
	switch {
	case s.Ref != "":
		lines = append(lines, at+" "+path.Base(s.Ref))
	case s.Type != nil:
		lines = append(lines, fmt.Sprint(at, " ", s.Type))
	default:
		lines = append(lines, at)
	}
	for _, value := range s.Enum {
		lines = append(lines, fmt.Sprint(at, " = ", value))
	}
	for name, property := range s.Properties {
		lines = append(lines, property.lines(at+"."+name)...)
	}
	for _, choice := range slices.Concat(s.AnyOf, s.OneOf) {
		lines = append(lines, choice.lines(at)...)
	}
	return append(lines, s.Items.lines(at+"[]")...)
}
