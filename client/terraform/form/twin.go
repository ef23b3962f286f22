package form

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// hidden starts the name of the twin that a secret, free-form field has. Terraform hides the whole
// of an attribute or none of it, so the user puts each key in one of the two.
const hidden = "sensitive_"

// merge joins a field and its twin, at any depth. It names the keys that both have a value for.
func merge(open, secret map[string]any) (whole map[string]any, clashes []string) {
	whole = map[string]any{}
	maps.Copy(whole, open)
	for key, value := range secret {
		switch {
		case open[key] == nil:
			whole[key] = value
		case objectOf(open[key]) != nil && objectOf(value) != nil:
			inner, more := merge(objectOf(open[key]), objectOf(value))
			whole[key], clashes = inner, append(clashes, more...)
		default:
			clashes = append(clashes, key)
		}
	}
	return whole, clashes
}

// split leaves in the open only the keys that `shown` has, so that a plan never prints a secret
// which someone else has added.
func split(whole map[string]any, shown tftypes.Value) (open, secret map[string]any) {
	open, secret = map[string]any{}, map[string]any{}
	keys := ValuesOf(shown)
	for key, value := range whole {
		switch inner, isShown := keys[key]; {
		case !isShown || inner.IsNull():
			secret[key] = value
		case objectOf(value) != nil && inner.IsKnown():
			innerOpen, innerSecret := split(objectOf(value), inner)
			if open[key] = innerOpen; len(innerSecret) > 0 {
				secret[key] = innerSecret
			}
		default:
			open[key] = value
		}
	}
	return open, secret
}
