// Package infra is the vocabulary that kinds, the loop and the OpenStack drivers share: what a
// cloud offers, what its objects are made from, and what is seen of them.
package infra

import (
	"strings"

	"github.com/google/uuid"
)

const markerPrefix = "slipway-"

// Marker is the stamp of one object row of one installation. It fits a Nova tag: at most 60
// characters, with no comma or slash.
func Marker(installation, objectID string) string {
	return markerPrefix + installation + "-" + objectID
}

// MarkedRow returns the ID of the object row that text is the marker of, if it is one of this installation's.
func MarkedRow(installation, text string) (objectID string, ours bool) {
	objectID, ours = strings.CutPrefix(text, Marker(installation, ""))
	return objectID, ours && uuid.Validate(objectID) == nil
}

// SameInstallation reports whether text is a marker of the installation that made another.
func SameInstallation(text, marker string) bool {
	installation, _, _ := strings.Cut(strings.TrimPrefix(marker, markerPrefix), "-")
	_, ours := MarkedRow(installation, text)
	return ours
}

// IsMarker reports whether text is the marker of any installation. It tells what is not free to
// use; it never proves that an object is ours.
func IsMarker(text string) bool {
	return strings.HasPrefix(text, markerPrefix)
}

// IsWholeMarker is IsMarker for a place where people write too: it tells a marker from a name that begins like one.
func IsWholeMarker(text string) bool { return IsMarker(text) && SameInstallation(text, text) }

// CutMarker splits "name-marker", which stands in for a marker where a service has nothing but a name.
func CutMarker(text string) (name, marker string, found bool) {
	i := strings.LastIndex(text, "-"+markerPrefix)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+1:], true
}
