package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/slipway-portal/slipway/models/infra"
)

// MaxNameLength is that of a DNS label.
const MaxNameLength = 63

var (
	dnsLabel    = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`)
	notInALabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// CheckName says why a name, of a resource or a team, is not a DNS label.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("is required")
	case len(name) > MaxNameLength:
		return fmt.Errorf("is %d characters long; the most is %d", utf8.RuneCountInString(name), MaxNameLength)
	case dnsLabel.MatchString(name):
		return nil
	}
	rule := fmt.Sprintf("%q is not a valid name: use lower-case letters and digits, with hyphens between them", name)
	if mended := strings.Trim(notInALabel.ReplaceAllString(strings.ToLower(name), "-"), "-"); mended != "" {
		rule += fmt.Sprintf(", as in %q", mended)
	}
	return errors.New(rule)
}

// CheckText says why a value is not one line of at most `most` characters.
func CheckText(text string, most int) error {
	switch {
	case !utf8.ValidString(text):
		return errors.New("is not valid UTF-8")
	case strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("must be one line, with no control characters")
	case utf8.RuneCountInString(text) > most:
		return fmt.Errorf("is %d characters long; the most is %d", utf8.RuneCountInString(text), most)
	}
	return nil
}

// cloudName tidies the name or ID of something that the cloud offers.
func cloudName(report Report, field string, name *string, required bool) {
	*name = strings.TrimSpace(*name)
	if *name == "" && required {
		report(field, "is required")
	} else if err := CheckText(*name, 255); err != nil {
		report(field, "%v", err)
	}
}

// resourceNames tidies a set of names of other resources.
func resourceNames(report Report, field string, names []string, most int) {
	if len(names) > most {
		report(field, "has %d entries; the most is %d", len(names), most)
		return
	}
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
		if err := CheckName(names[i]); err != nil {
			report(indexed(field, i), "%v", err)
		} else if slices.Contains(names[:i], names[i]) {
			report(indexed(field, i), "%q is listed twice", infra.Clip(names[i]))
		}
	}
}

func indexed(field string, i int) string { return fmt.Sprintf("%s[%d]", field, i) }

// requiredName tidies the name of another resource, or of a blueprint.
func requiredName(report Report, field string, name *string) {
	*name = strings.TrimSpace(*name)
	if err := CheckName(*name); err != nil {
		report(field, "%v", err)
	}
}

// optionalName tidies the name of another resource, if there is one.
func optionalName(report Report, field string, name *string) {
	if *name = strings.TrimSpace(*name); *name != "" {
		requiredName(report, field, name)
	}
}
