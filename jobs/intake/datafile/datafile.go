// Package datafile reads JSON and YAML as people really save them, and knows the line of each field.
//
// The format is told from the content. A value is read as its field wants it, whatever YAML would
// make of it, and the fields are those of the structs' json tags. No message quotes a value, which
// may be a secret.
package datafile

import (
	"reflect"

	"github.com/slipway-portal/slipway/models"
)

// Limits on a file.
const (
	MaxBytes = 1 << 20
	maxDepth = 32
	// No field takes nearly this many items or keys, and reading them all would be slow.
	maxEntries = 1000
	// With its aliases written out, a file may hold this many values, and this much text.
	maxValues        = 250_000
	maxExpandedBytes = 8 << 20
)

// ErrTooLarge is the refusal of more than MaxBytes.
var ErrTooLarge = models.Errorf(models.CodeTooLarge, "The body is larger than 1 MiB, which is the most. Split the request.")

// Decode reads a file of one mapping into the struct that target points to. An empty file sets nothing.
func Decode(data []byte, target any) error {
	_, err := DecodePatch(data, target)
	return err
}

// DecodePatch is Decode for a file in which null removes something. It returns where the nulls are.
func DecodePatch(data []byte, target any) (nulls []string, err error) {
	document, err := ParseOne(data)
	if err != nil || document == nil {
		return nil, err
	}
	d := NewDecoder()
	d.Decode(document, "", reflect.ValueOf(target).Elem())
	return d.Nulls, d.Lines.Locate(d.Faults.Err(), nil)
}
