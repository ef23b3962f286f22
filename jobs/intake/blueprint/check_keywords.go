package blueprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// The keywords of JSON Schema, from draft 4 on, by what they hold.
var (
	holdSchemas = strings.Fields(`additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf
		prefixItems propertyNames then unevaluatedItems unevaluatedProperties`)
	holdNamedSchemas = strings.Fields(`$defs definitions dependencies dependentSchemas patternProperties properties`)
	holdValues       = strings.Fields(`type title description default examples required enum const format pattern writeOnly readOnly
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems minContains
		maxContains minProperties maxProperties dependentRequired contentEncoding contentMediaType deprecated id
		$anchor $comment $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref $schema $vocabulary`)
)

// checkKeywords finds those that a validator passes over, by which a slip would drop a limit or bare a secret.
func (r *reader) checkKeywords(schema any, at string) {
	list, _ := schema.([]any)
	for i, item := range list {
		r.checkKeywords(item, fmt.Sprintf("%s[%d]", at, i))
	}
	fields, _ := schema.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch at := at + "." + key; {
		case slices.Contains(holdSchemas, key):
			r.checkKeywords(fields[key], at)
		case slices.Contains(holdNamedSchemas, key):
			named, _ := fields[key].(map[string]any)
			for _, name := range slices.Sorted(maps.Keys(named)) {
				r.checkKeywords(named[name], at+"."+name)
			}
		case !slices.Contains(holdValues, key) && !strings.HasPrefix(key, "x-"):
			r.Faults.Add(at, "is not a keyword of JSON Schema%s", infra.Suggest(key, slices.Concat(holdValues, holdNamedSchemas, holdSchemas)))
		}
	}
}
