package orderfile

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	yamlMessage   = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	tabIndent     = regexp.MustCompile(`(?m)^ *\t`)
)

// explainYAML rewords the parser's error, which has its line only in its text.
func explainYAML(text string, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	problem := parts[2]
	anchor, tab := unknownAnchor.FindStringSubmatch(problem), tabIndent.FindStringIndex(text)
	switch {
	case strings.Contains(problem, "exceeded max depth"):
		return tooDeep(line)
	case anchor != nil:
		// The name may be the start of a password.
		line = lineAt(text, max(0, strings.Index(text, "*"+anchor[1])))
		problem = "an alias has no anchor before it; put text that starts with * in quotes"
	case tab != nil && (strings.Contains(problem, "tab character") || strings.Contains(problem, "cannot start any token")):
		problem += "; indent with spaces, not tabs"
	}
	return &syntaxError{max(line, 1), problem}
}
