package orderfile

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
	problem := parts[2]
	switch {
	case strings.Contains(problem, "exceeded max depth"):
		return tooDeep(line)
	case strings.HasPrefix(problem, "unknown anchor"):
		// The parser names it, and it may be a password.
		problem = "an alias has no anchor before it; put text that starts with * in quotes"
	case tabIndent.MatchString(text) && (strings.Contains(problem, "tab character") || strings.Contains(problem, "cannot start any token")):
		problem += "; indent with spaces, not tabs"
	case strings.HasPrefix(problem, "did not find expected key"), strings.Contains(problem, "'-' indicator"):
		problem += "; check the indentation"
	case strings.HasPrefix(problem, "mapping values are not allowed"):
		problem += "; check the indentation, and put text that holds a colon in quotes"
	}
	return &syntaxError{line, problem}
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
