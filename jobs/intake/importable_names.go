package intake

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

var nameSuffixes = map[spec.Kind]string{
	spec.KindNetwork: "network", spec.KindSecurityGroup: "group", spec.KindVolume: "volume", spec.KindServer: "server",
}

// nameFreely names the candidates again until none has the name of a resource, since a team may have too many to read all theirs.
func nameFreely(db models.Reader, teamID string, candidates []*Candidate, taken map[string]bool) error {
	unnamed := slices.DeleteFunc(slices.Clone(candidates), func(c *Candidate) bool { return c.Name != "" })
	for {
		nameAll(unnamed, maps.Clone(taken))
		var names []string
		for _, c := range unnamed {
			names = append(names, c.Name)
		}
		namesakes, err := db.ResourcesNamed(teamID, names)
		namesakes = slices.DeleteFunc(namesakes, func(r *models.Resource) bool { return r.Doomed })
		if err != nil || len(namesakes) == 0 {
			return err
		}
		for _, r := range namesakes {
			taken[r.Name] = true
		}
		for _, c := range unnamed {
			c.Name = ""
		}
	}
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
