package infra

import (
	"slices"
	"strings"
)

// SameKey reports whether two lines of authorized_keys hold one key, whatever their comments.
func SameKey(a, b string) bool { return slices.Equal(withoutComment(a), withoutComment(b)) }

func withoutComment(key string) []string {
	words := strings.Fields(key)
	return words[:min(len(words), 2)]
}
