// Package infra is the vocabulary that kinds, the loop and the OpenStack drivers share: what a
// cloud offers, what its objects are made from, and what is seen of them.
package infra

import "strings"

const markerPrefix = "slipway-"

// Marker is the stamp of one object row of one installation. It fits a Nova tag: at most 60
// characters, with no comma or slash.
func Marker(installation, objectID string) string {
	return markerPrefix + installation + "-" + objectID
}

// IsMarker reports whether text is the marker of any installation. It tells what is not free to
// use; it never proves that an object is ours.
func IsMarker(text string) bool {
	return strings.HasPrefix(text, markerPrefix)
}
