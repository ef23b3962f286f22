package blueprint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/slipway-portal/slipway/models/spec"
)

var typeNames = map[string]string{
	"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false", "array": "a list", "object": "a mapping", "null": "empty",
}

// explain reports each cause of a schema's refusal, which may be nil, at its field under `at`. The
// library's own words would quote the value, which may be a secret.
func explain(err error, at string, report spec.Report) {
	refusal, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return
	}
	steps := []string{at}
	for _, step := range refusal.InstanceLocation {
		if _, err := strconv.Atoi(step); err == nil {
			steps = append(steps, "["+step+"]")
		} else {
			steps = append(steps, "."+quotable(step))
		}
	}
	field := strings.Join(steps, "")
	switch why := refusal.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		slices.SortStableFunc(refusal.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
		for _, cause := range refusal.Causes {
			explain(cause, at, report)
		}
	case *kind.Required:
		for _, name := range why.Missing {
			report(field+"."+name, "is required")
		}
	case *kind.DependentRequired:
		for _, name := range why.Missing {
			report(field+"."+name, "is required with %s", why.Prop)
		}
	case *kind.AdditionalProperties:
		for _, name := range why.Properties {
			report(field+"."+quotable(name), "is not a known field")
		}
	default:
		report(field, "must %s", demand(refusal))
	}
}

// demand says what the value must do.
func demand(refusal *jsonschema.ValidationError) string {
	switch why := refusal.ErrorKind.(type) {
	case *kind.Type:
		return "be " + strings.Join(namesOf(why.Want, func(name string) string { return typeNames[name] }), " or ")
	case *kind.Enum:
		return "be one of " + strings.Join(namesOf(why.Want, func(value any) string { return fmt.Sprint(value) }), ", ")
	case *kind.Const:
		return fmt.Sprint("be ", why.Want)
	case *kind.Format:
		return "have the format " + why.Want
	case *kind.Pattern:
		return "match " + why.Want
	case *kind.Minimum:
		return "be at least " + string(number(why.Want))
	case *kind.Maximum:
		return "be at most " + string(number(why.Want))
	case *kind.ExclusiveMinimum:
		return "be more than " + string(number(why.Want))
	case *kind.ExclusiveMaximum:
		return "be less than " + string(number(why.Want))
	case *kind.MultipleOf:
		return "be a multiple of " + string(number(why.Want))
	case *kind.MinLength:
		return fmt.Sprintf("have at least %d characters", why.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("have at most %d characters", why.Want)
	case *kind.MinItems:
		return fmt.Sprintf("have at least %d entries", why.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("have at most %d entries", why.Want)
	case *kind.UniqueItems:
		return "not list anything twice"
	case *kind.FalseSchema:
		return "be left out"
	case *kind.Schema, *kind.Group, *kind.Reference:
		return strings.Join(namesOf(refusal.Causes, demand), " and ")
	case *kind.AnyOf, *kind.OneOf:
		return cmp.Or(strings.Join(namesOf(refusal.Causes, demand), ", or "), "fit only one of its schema's choices")
	case *kind.Required:
		return "have " + strings.Join(why.Missing, " and ")
	default:
		return "meet its schema's " + cmp.Or(strings.Join(why.KeywordPath(), "."), "conditions")
	}
}
