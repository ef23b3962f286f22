// Package orderfile reads request files and bodies, in JSON or YAML, as people really save them.
//
// The format is told from the content. A value is read as its field wants it, whatever YAML would
// make of it, and the fields are those of the structs' json tags. No message quotes a value, which
// may be a secret.
package orderfile

import (
	"reflect"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

// Limits on a file.
const (
	MaxBytes = 1 << 20
	MaxDepth = 32
	// No field takes nearly this many items or keys, and reading them all would be slow.
	maxEntries = 1000
	// With its aliases written out, a file may hold this many values, and this much text.
	maxValues        = 250_000
	maxExpandedBytes = 8 << 20
)

// ErrTooLarge is the refusal of more than MaxBytes.
var ErrTooLarge = models.Errorf(models.CodeTooLarge, "The body is larger than 1 MiB, which is the most. Split the request.")

// File is an order and where each of its parts was written.
type File struct {
	// Order carries the faults that were found in reading it, so that intake reports them with its own.
	Order intake.Order
	lines lines
	// lone is set when the file is one resource, whose fields are then located from the top.
	lone bool
}

// Read reads a request for any number of resources. Each of its documents is a whole request, a
// list of resources or one resource. An error means that the file could not be read at all.
func Read(data []byte) (*File, error) {
	documents, err := parse(data)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, errEmpty
	}
	r := orderReader{decoder: newDecoder()}
	for _, document := range documents {
		if err := r.document(document); err != nil {
			return nil, err
		}
	}
	if !r.listed && len(r.items) == 0 {
		r.faults.Add("resources", "is required")
	}
	return r.file(), nil
}

// ReadOne reads a request for the one resource of that name, which the file need not repeat.
func ReadOne(data []byte, name string) (*File, error) {
	document, err := parseOne(data)
	if err != nil {
		return nil, err
	}
	if document == nil {
		return nil, errEmpty
	}
	r := orderReader{decoder: newDecoder()}
	r.lone(document, name)
	file := r.file()
	file.lone = true
	return file, nil
}

// Decode reads any other body, in the same manner, into the struct that target points to. An empty
// body sets nothing.
func Decode(data []byte, target any) error {
	_, err := DecodePatch(data, target)
	return err
}

// DecodePatch is Decode for a body in which null removes something. It returns where the nulls are.
func DecodePatch(data []byte, target any) (nulls []string, err error) {
	document, err := parseOne(data)
	if err != nil || document == nil {
		return nil, err
	}
	d := newDecoder()
	d.decode(document, "", reflect.ValueOf(target).Elem())
	return d.nulls, (&File{lines: d.lines}).Locate(d.faults.Err())
}
