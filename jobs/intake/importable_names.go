package intake

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/spec"
)

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

var nameSuffixes = map[spec.Kind]string{
	spec.KindNetwork: "network", spec.KindSecurityGroup: "group", spec.KindVolume: "volume", spec.KindServer: "server",
}

// nameAll gives each candidate that lacks one a valid name that is not taken. A name that needs no
// change goes to its bearer first, and to a server before the others.
func nameAll(candidates []*Candidate, taken map[string]bool) {
	for _, c := range slices.Backward(candidates) {
		if c.Name == "" && spec.CheckName(c.CloudName) == nil && !taken[c.CloudName] {
			c.Name, taken[c.CloudName] = c.CloudName, true
		}
	}
	for _, c := range candidates {
		if c.Name != "" {
			continue
		}
		suffix := nameSuffixes[c.Kind]
		stem := label(c.CloudName)
		if stem == "" {
			stem = label(suffix + "-" + c.Import[:min(8, len(c.Import))])
		}
		c.Name = stem
		if taken[c.Name] && !strings.Contains(stem, suffix) {
			c.Name = stem + "-" + suffix
		}
		for n, base := 2, c.Name; taken[c.Name]; n++ {
			c.Name = base + "-" + strconv.Itoa(n)
		}
		taken[c.Name] = true
	}
}

// label makes a DNS label of any text, short enough to take a suffix.
func label(text string) string {
	const most = 48
	text = strings.Trim(notInAName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	return strings.TrimRight(text[:min(most, len(text))], "-")
}
