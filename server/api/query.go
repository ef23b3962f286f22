package api

import (
	"maps"
	"net/url"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// checkQuery refuses whatever huma would pass over in a query, so that no slip in writing
// dry_run=true does the real thing.
func checkQuery(ctx huma.Context) error {
	query, err := url.ParseQuery(ctx.URL().RawQuery)
	if err != nil {
		return models.Invalid("query", "cannot be read; write name=value, percent-encoded, with & between parameters")
	}
	types := map[string]string{}
	for _, param := range ctx.Operation().Parameters {
		if param.In == "query" {
			types[param.Name] = param.Schema.Type
		}
	}
	var faults models.Faults
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch values := query[name]; {
		case types[name] == "":
			faults.Add(infra.Clip(name), "is not a parameter of this route%s", infra.Suggest(name, slices.Sorted(maps.Keys(types))))
		case len(values) > 1 && types[name] != huma.TypeArray:
			faults.Add(name, "is given more than once")
		case values[0] == "" && types[name] == huma.TypeBoolean:
			faults.Add(name, "needs a value: write %s=true or %s=false", name, name)
		}
	}
	return faults.Err()
}

// checkChoice refuses a filter's value unless it is empty or one of the choices.
func checkChoice[T ~string](faults *models.Faults, name string, value T, choices []T) {
	if value == "" || slices.Contains(choices, value) {
		return
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	faults.Add(name, "%q is not a known %s%s", infra.Clip(string(value)), name, infra.Suggest(string(value), names))
}
