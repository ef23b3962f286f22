package spec

import (
	"maps"
	"regexp"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

const maxLabels = 32

var labelKey = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN._/-]{0,61}[\pL\pM\pN])?$`)

// ValidateLabels reports what is wrong with a resource's labels.
func ValidateLabels(labels map[string]string, report Report) {
	if len(labels) > maxLabels {
		report("labels", "has %d labels; the most is %d", len(labels), maxLabels)
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if !labelKey.MatchString(key) {
			report("labels", "the key %q must be 1 to 63 letters and digits, with . _ / or - between them", infra.Clip(key))
		} else if err := CheckText(labels[key], 255); err != nil {
			report("labels."+key, "%v", err)
		}
	}
}
