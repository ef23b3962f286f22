package cloudconfig

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script that nests deeper, or takes more steps, is no openrc.
const (
	maxDepth = 8
	maxSteps = 100_000
)

// script follows what an openrc would do to the variables. It runs no command: what only a command
// or a person could supply is unknown, and is a fault only if the sign-in needs it.
type script struct {
	machine
	// inherited is what is left of the environment, and assigned what the script has set.
	inherited map[string]string
	assigned  map[string]value
	functions map[string]*syntax.Stmt

	file         string
	depth, steps int
	// doubtful is whether the current statement may or may not be reached.
	doubtful bool
	// leaving is the return, break or continue that is under way, if any.
	leaving string
	err     error
}

// readOpenRC returns the script's settings, filled from the variables that it leaves alone.
func (m machine) readOpenRC(name string) (settings, error) {
	s := &script{machine: m, inherited: maps.Clone(m.env), assigned: map[string]value{}, functions: map[string]*syntax.Stmt{}}
	path := m.path(name)
	if s.include(path); s.err != nil {
		return nil, s.err
	}
	own := settings{}
	for variable, v := range s.assigned {
		if key, ok := settingName(variable); ok {
			if v.flaw != "" {
				v.flaw += ": set " + variable + " in the environment, or write its value in the file"
			}
			own[key] = v
		}
	}
	if len(own) == 0 {
		return nil, fmt.Errorf("%s sets no OS_* variable: an openrc has lines like export OS_AUTH_URL=…, and a clouds.yaml goes with --cloud", path)
	}
	return own.normalize().filledFrom(fromVariables(s.inherited)), nil
}

func (s *script) include(path string) {
	data, err := readFile(path)
	if err != nil {
		s.err = fmt.Errorf("reading the openrc: %w", err)
		return
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(decodeText(data)), path)
	if err != nil {
		// The parser's own words may quote a password.
		if e, ok := errors.AsType[syntax.ParseError](err); ok {
			path = position(path, int(e.Pos.Line()))
		}
		s.err = fmt.Errorf("%s: not valid shell: close every quote, and put values with special characters in single quotes", path)
		return
	}
	outer := s.file
	s.file = path
	s.enter(parsed.Stmts...)
	s.file = outer
}

// enter follows a file or a function, to its end or its return.
func (s *script) enter(body ...*syntax.Stmt) {
	if s.depth++; s.depth > maxDepth {
		s.err = fmt.Errorf("%s: files or functions nest more than %d deep", s.file, maxDepth)
	}
	s.block(body)
	s.depth--
	s.leaving = ""
}

func (s *script) get(name string) (v value, set bool) {
	if v, ok := s.assigned[name]; ok {
		return v, true
	}
	text, ok := s.inherited[name]
	return value{text: text}, ok
}

// set assigns a variable. The environment stands in for a value that can't be known, such as the
// answer to a prompt, even if the script has cleared it.
func (s *script) set(name string, v value, at syntax.Node) {
	if old, _ := s.get(name); s.doubtful && v.flaw == "" && old.text != v.text {
		v = value{flaw: "is set under a condition that Slipway can't judge"}
	}
	if given := s.env[name]; v.flaw != "" && given != "" {
		v = value{text: given}
	}
	v.field, v.place = name, position(s.file, int(at.Pos().Line()))
	delete(s.inherited, name)
	s.assigned[name] = v
}

func (s *script) unset(name string) {
	delete(s.inherited, name)
	delete(s.assigned, name)
}

// clear unsets every OS_* variable.
func (s *script) clear() {
	maps.DeleteFunc(s.inherited, func(name, _ string) bool { return strings.HasPrefix(name, "OS_") })
	maps.DeleteFunc(s.assigned, func(name string, _ value) bool { return strings.HasPrefix(name, "OS_") })
}
