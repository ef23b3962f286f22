// Package orderfile reads request files and bodies, in JSON or YAML, into orders.
package orderfile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

var errEmpty = models.Invalid(datafile.WholeFile, "is empty; it should be a request in JSON or YAML")

// File is an order and where each of its parts was written.
type File struct {
	// Order carries the faults that were found in reading it, so that intake reports them with its own.
	Order intake.Order
	lines datafile.Lines
	// lone is set when the file is one resource, whose fields are then located from the top.
	lone bool
	// sources are those that it was read from. origins has, in place of each line, its source's number from 1.
	sources []Source
	origins datafile.Lines
}

// ReadOne reads a request for the one resource of that name, which the file need not repeat.
func ReadOne(data []byte, name string) (*File, error) {
	document, err := datafile.ParseOne(data)
	if err != nil {
		return nil, err
	}
	if document == nil {
		return nil, errEmpty
	}
	r := orderReader{Decoder: datafile.NewDecoder()}
	r.lone(document, name)
	file := r.file()
	file.lone = true
	return file, nil
}

// Locate turns a refusal of the file's order into a *datafile.Error, whose messages name their
// lines too. It returns anything else as it is.
func (f *File) Locate(err error) error {
	err = f.lines.Locate(err, func(location string) string {
		if rest, inside := strings.CutPrefix(location, itemLocation(0)); inside && f.lone {
			return cmp.Or(strings.TrimPrefix(rest, "."), "spec")
		}
		return location
	})
	return attribute(err, func(location string) string {
		if number := f.origins.Of(location); number > 0 {
			return f.sources[number-1].Name
		}
		return ""
	})
}

func itemLocation(i int) string { return fmt.Sprintf("resources[%d]", i) }
