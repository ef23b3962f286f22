package cloudconfig

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// outcome is a statement's exit status, as far as it can be known without running anything.
type outcome int

const (
	maybe outcome = iota
	yes
	no
)

func outcomeOf(ok bool) outcome {
	if ok {
		return yes
	}
	return no
}

func (o outcome) not() outcome { return [...]outcome{maybe, no, yes}[o] }

func (o outcome) and(p outcome) outcome {
	if o == no || p == no {
		return no
	}
	return min(o, p)
}

func (o outcome) or(p outcome) outcome { return o.not().and(p.not()).not() }

func (s *script) block(stmts []*syntax.Stmt) outcome {
	last := yes
	for _, stmt := range stmts {
		if s.steps++; s.steps > maxSteps && s.err == nil {
			s.err = fmt.Errorf("%s: it takes more than %d steps to follow", s.file, maxSteps)
		}
		if s.err != nil || s.leaving != "" {
			break
		}
		if last = s.command(stmt.Cmd); stmt.Negated {
			last = last.not()
		}
	}
	return last
}

// when follows statements that are reached on a condition.
func (s *script) when(condition outcome, stmts ...*syntax.Stmt) outcome {
	if condition == no {
		return maybe
	}
	defer func(outer bool) { s.doubtful = outer }(s.doubtful)
	s.doubtful = s.doubtful || condition == maybe
	return s.block(stmts)
}

func (s *script) command(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return s.call(cmd)
	case *syntax.DeclClause:
		s.assign(cmd.Args)
		return yes
	case *syntax.TestClause:
		return s.condition(cmd.X)
	case *syntax.Block:
		return s.block(cmd.Stmts)
	case *syntax.BinaryCmd:
		return s.chain(cmd)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			s.functions[cmd.Name.Value] = cmd.Body
		}
	case *syntax.IfClause:
		for clause, reached := cmd, yes; clause != nil; clause = clause.Else {
			holds := s.when(reached, clause.Cond...) // An else has no condition, which counts as success.
			s.when(reached.and(holds), clause.Then...)
			reached = reached.and(holds.not())
		}
	case *syntax.ForClause:
		s.loop(cmd)
	case *syntax.WhileClause:
		s.when(maybe, cmd.Cond...)
		s.when(maybe, cmd.Do...)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			s.when(maybe, item.Stmts...)
		}
	}
	return maybe
}

// chain follows && and ||. The parts of a pipe run in subshells, which change nothing.
func (s *script) chain(cmd *syntax.BinaryCmd) outcome {
	switch cmd.Op {
	case syntax.AndStmt:
		first := s.when(yes, cmd.X)
		return first.and(s.when(first, cmd.Y))
	case syntax.OrStmt:
		first := s.when(yes, cmd.X)
		return first.or(s.when(first.not(), cmd.Y))
	default:
		return maybe
	}
}

// loop follows a for loop. A list that can't be known counts as one unknown item.
func (s *script) loop(cmd *syntax.ForClause) {
	iter, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		return
	}
	for _, item := range s.fields(iter.Items) {
		s.assigned[iter.Name.Value] = item
		s.block(cmd.Do)
		leaving := s.leaving
		if leaving == "break" || leaving == "continue" {
			s.leaving = ""
		}
		if leaving != "" && leaving != "continue" {
			return
		}
	}
}

// fields expands words, and splits those that are one bare expansion.
func (s *script) fields(words []*syntax.Word) []value {
	var all []value
	for _, word := range words {
		v := s.expand(word)
		if _, bare := word.Parts[0].(*syntax.ParamExp); !bare || v.flaw != "" {
			all = append(all, v)
			continue
		}
		for text := range strings.FieldsSeq(v.text) {
			all = append(all, value{text: text})
		}
	}
	return all
}
