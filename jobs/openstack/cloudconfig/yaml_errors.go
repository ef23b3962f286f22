package cloudconfig

import (
	"fmt"
	"regexp"
	"strings"
)

var yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)

// pasteTraces are what copying from a web page leaves behind, which the parser describes poorly.
var pasteTraces = []struct {
	pattern *regexp.Regexp
	fix     string
}{
	{regexp.MustCompile("(?m)^```"), "remove the lines of backticks"},
	{regexp.MustCompile(`(?m)^ *\t\s*[\w-]+:`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(?m)^ *(?:[\w-]+:)?\x{a0}`), "replace the no-break space with a plain one"},
}

// syntaxError says where a file stops being YAML, without quoting any of it.
func syntaxError(path, text string, err error) error {
	// The parser would quote the anchor's name, which is most likely a password that starts with *.
	if _, name, ok := strings.Cut(err.Error(), "unknown anchor '"); ok {
		name, _, _ = strings.Cut(name, "'")
		before, _, _ := strings.Cut(text, "*"+name)
		return fmt.Errorf("%s: a value that starts with * refers to an anchor, and there is none of that name: put it in quotes",
			position(path, 1+strings.Count(before, "\n")))
	}
	for _, trace := range pasteTraces {
		if at := trace.pattern.FindStringIndex(text); at != nil {
			return fmt.Errorf("%s: not valid YAML: %s", position(path, 1+strings.Count(text[:at[0]], "\n")), trace.fix)
		}
	}
	problem := "it can't be read"
	if m := yamlError.FindStringSubmatch(err.Error()); m != nil {
		if problem = m[2]; m[1] != "" {
			path += ":" + m[1]
		}
	}
	return fmt.Errorf("%s: not valid YAML (%s): indent with spaces, and put values with special characters in quotes", path, problem)
}
