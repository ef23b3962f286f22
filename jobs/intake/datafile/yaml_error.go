package datafile

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// Searching for an error's line parses the text a dozen times, which must stay quick.
const maxSearchedBytes = 64 << 10

var (
	yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	tabIndent   = regexp.MustCompile(`(?m)^ *\t`)
)

// explainYAML rewords the parser's error, which has its line only in its text.
func explainYAML(text string, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if len(text) <= maxSearchedBytes {
		line = firstFailingLine(text, err)
	}
	switch problem := parts[2]; {
	case strings.Contains(problem, "exceeded max depth"):
		return tooDeep(line)
	case strings.HasPrefix(problem, "unknown anchor"):
		// The parser names it, and it may be a password.
		return &syntaxError{line, "an alias has no anchor before it; put text that starts with * in quotes"}
	default:
		return &syntaxError{line, problem + advise(text, line, problem)}
	}
}

// advise continues the parser's message with its likely cause.
func advise(text string, line int, problem string) string {
	lines := strings.Split(text, "\n")
	line = min(line, len(lines))
	// A slip often shows only on the line after it.
	near := strings.Join(lines[max(0, line-2):line], "\n")
	switch {
	case strings.Contains(near, "```"):
		return "; remove the lines of backticks around the text"
	case strings.Contains(near, "\u00a0"):
		return "; there is a no-break space on this line or the one before, where YAML needs a plain one"
	case strings.Contains(near, "${") && strings.Contains(problem, "expected ','"):
		return "; between { } or [ ], put a ${reference} in quotes"
	case tabIndent.MatchString(near):
		return "; indent with spaces, not tabs"
	case strings.Contains(problem, "expected key"), strings.Contains(problem, "'-' indicator"):
		return "; check the indentation"
	case strings.HasPrefix(problem, "mapping values are not allowed"):
		return "; check the indentation, and put text that holds a colon in quotes"
	default:
		return ""
	}
}

// firstFailingLine returns how many lines it takes to get the error. The line that the parser names
// is that of the enclosing block, which may be the whole list of resources.
func firstFailingLine(text string, failure error) int {
	lines := strings.SplitAfter(text, "\n")
	return sort.Search(len(lines), func(count int) bool {
		_, err := yamlDocuments(strings.Join(lines[:count], ""))
		return err != nil && err.Error() == failure.Error()
	})
}
