package cloudconfig

import (
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call follows the builtins that change variables or the flow, and passes over any other command.
func (s *script) call(cmd *syntax.CallExpr) outcome {
	if len(cmd.Args) == 0 {
		s.assign(cmd.Assigns)
		return yes
	}
	name, args := s.expand(cmd.Args[0]).text, s.fields(cmd.Args[1:])
	switch name {
	case "unset":
		s.unsetAll(args)
	case "read":
		s.read(args, cmd)
	case "source", ".":
		s.source(args)
	case "[", "test":
		if name == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		return s.test(args)
	case "return", "exit", "break", "continue":
		// In doubt, go on: such a line guards against an empty answer, or against being run.
		if !s.doubtful {
			s.leaving = name
		}
	case ":", "true", "echo", "printf":
	case "false":
		return no
	default:
		if body, ok := s.functions[name]; ok {
			s.enter(body)
		}
		return maybe
	}
	return yes
}

func (s *script) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		switch {
		case a.Name == nil: // An option, or export "NAME=value".
			if name, text, ok := strings.Cut(s.expand(a.Value).text, "="); ok {
				s.set(name, value{text: text}, a)
			}
		case !a.Naked:
			v := s.expand(a.Value)
			if old, _ := s.get(a.Name.Value); a.Append {
				v = join(old, v)
			}
			s.set(a.Name.Value, v, a)
		}
	}
}

// unsetAll takes names that can't be known for all of OS_*: every installer has its own pipeline
// that lists them for a clearing loop.
func (s *script) unsetAll(names []value) {
	for _, name := range names {
		if name.flaw != "" {
			s.clear()
		} else if !s.doubtful { // In doubt, keep it: such a line drops a value that came out empty.
			s.unset(name.text)
		}
	}
}

func (s *script) read(args []value, at syntax.Node) {
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case !strings.HasPrefix(text, "-"):
			s.set(text, value{flaw: "is asked for when the file is sourced"}, at)
		case strings.ContainsAny(text[len(text)-1:], "adinNptu"):
			i++ // The option's argument, such as the question.
		}
	}
}

// source follows another file. As in a shell, one that is not there is passed over.
func (s *script) source(args []value) {
	if len(args) == 0 || args[0].text == "" {
		return
	}
	for _, path := range []string{s.path(args[0].text), filepath.Join(filepath.Dir(s.file), args[0].text)} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			s.include(path)
			return
		}
	}
}

// test judges the arguments of [.
func (s *script) test(args []value) outcome {
	switch {
	case len(args) > 1 && args[0].text == "!":
		return s.test(args[1:]).not()
	case len(args) == 0:
		return no
	case len(args) == 1:
		return s.unary("-n", args[0])
	case len(args) == 2:
		return s.unary(args[0].text, args[1])
	case len(args) == 3:
		return compare(args[0], args[1].text, args[2])
	default:
		return maybe
	}
}

// condition judges the inside of [[ ]].
func (s *script) condition(expr syntax.TestExpr) outcome {
	switch expr := expr.(type) {
	case *syntax.Word:
		return s.unary("-n", s.expand(expr))
	case *syntax.ParenTest:
		return s.condition(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return s.condition(expr.X).not()
		}
		if word, ok := expr.X.(*syntax.Word); ok {
			return s.unary(expr.Op.String(), s.expand(word))
		}
	case *syntax.BinaryTest:
		left, _ := expr.X.(*syntax.Word)
		right, _ := expr.Y.(*syntax.Word)
		switch {
		case expr.Op == syntax.AndTest:
			return s.condition(expr.X).and(s.condition(expr.Y))
		case expr.Op == syntax.OrTest:
			return s.condition(expr.X).or(s.condition(expr.Y))
		case left != nil && right != nil && !strings.ContainsAny(s.expand(right).text, "*?["):
			return compare(s.expand(left), expr.Op.String(), s.expand(right))
		}
	}
	return maybe
}

func (s *script) unary(op string, v value) outcome {
	if v.flaw != "" {
		return maybe
	}
	switch op {
	case "-z", "-n":
		return outcomeOf((v.text == "") == (op == "-z"))
	case "-v":
		_, set := s.get(v.text)
		return outcomeOf(set)
	case "-e", "-f", "-r", "-s", "-d":
		info, err := os.Stat(s.path(v.text))
		return outcomeOf(err == nil && (op != "-d" || info.IsDir()) && (op != "-f" || !info.IsDir()) && (op != "-s" || info.Size() > 0))
	default:
		return maybe
	}
}

func compare(a value, op string, b value) outcome {
	if a.flaw != "" || b.flaw != "" || op != "=" && op != "==" && op != "!=" {
		return maybe
	}
	return outcomeOf((a.text == b.text) == (op != "!="))
}
