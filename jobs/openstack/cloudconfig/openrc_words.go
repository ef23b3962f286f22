package cloudconfig

import (
	"cmp"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxValue is far above any token. It stops a variable that doubles itself.
const maxValue = 64 << 10

var (
	bareEscape   = regexp.MustCompile(`(?s)\\(.)`)
	quotedEscape = regexp.MustCompile("\\\\([$`\"\\\\])")

	fromCommand = value{flaw: "comes from a command, and Slipway never runs an openrc"}
	unfollowed  = value{flaw: "uses an expansion that Slipway does not follow"}
)

// expand returns what a word stands for, or a value whose flaw says why that can't be known.
func (s *script) expand(word *syntax.Word) value {
	if word == nil || len(word.Parts) == 0 {
		return value{}
	}
	v := s.parts(word.Parts, bareEscape)
	if first, ok := word.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~/") && v.flaw == "" {
		v.text = s.home() + v.text[1:]
	}
	return v
}

func (s *script) parts(parts []syntax.WordPart, escape *regexp.Regexp) value {
	var all value
	for _, part := range parts {
		v := unfollowed
		switch part := part.(type) {
		case *syntax.Lit:
			v = value{text: escape.ReplaceAllString(part.Value, "$1")}
		case *syntax.SglQuoted:
			if v = (value{text: part.Value}); part.Dollar {
				v.text, _, _ = expand.Format(nil, part.Value, nil) // It fails only on arguments.
			}
		case *syntax.DblQuoted:
			v = s.parts(part.Parts, quotedEscape)
		case *syntax.ParamExp:
			v = s.parameter(part)
		case *syntax.CmdSubst, *syntax.ProcSubst:
			v = fromCommand
		}
		all = join(all, v)
	}
	return all
}

func join(a, b value) value {
	if len(a.text)+len(b.text) > maxValue {
		return value{flaw: "is longer than 64 KiB"}
	}
	if flaw := cmp.Or(a.flaw, b.flaw); flaw != "" {
		return value{flaw: flaw}
	}
	return value{text: a.text + b.text}
}

// parameter expands $NAME, and the forms of ${NAME} that give a default or trim a plain text.
func (s *script) parameter(p *syntax.ParamExp) value {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		return unfollowed
	}
	v, set := s.get(p.Param.Value)
	// Scripts compare $0 with $BASH_SOURCE to learn whether they are being sourced.
	if text, ok := map[string]string{"0": "bash", "BASH_SOURCE": s.file, "PWD": s.path(".")}[p.Param.Value]; ok {
		v, set = value{text: text}, true
	} else if p.Index != nil {
		return unfollowed
	}
	if p.Exp == nil || v.flaw != "" {
		return v
	}
	op := p.Exp.Op.String()
	if rest, ok := strings.CutPrefix(op, ":"); ok {
		op, set = rest, v.text != ""
	}
	if set == (op == "+") || strings.ContainsAny(op, "#%") {
		return s.alter(p, op, v)
	}
	if !strings.ContainsAny(op, "-=+?") {
		return unfollowed
	}
	return v
}

// alter applies the word of ${NAME op word}, where the variable's state calls for it.
func (s *script) alter(p *syntax.ParamExp, op string, v value) value {
	word := s.expand(p.Exp.Word)
	switch {
	case op == "-" || op == "+":
		return word
	case op == "=":
		s.set(p.Param.Value, word, p)
		return word
	case op == "?":
		return value{flaw: "needs " + p.Param.Value + ", which is not set"}
	case word.flaw != "" || strings.ContainsAny(word.text, "*?["):
		return unfollowed
	case strings.HasPrefix(op, "%"):
		return value{text: strings.TrimSuffix(v.text, word.text)}
	case strings.HasPrefix(op, "#"):
		return value{text: strings.TrimPrefix(v.text, word.text)}
	default:
		return unfollowed
	}
}
