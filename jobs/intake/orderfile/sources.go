package orderfile

import (
	"errors"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

// Source is one of a request's files.
type Source struct {
	// Name is what faults call it. The only file of a request needs none.
	Name string
	Data []byte
}

// ReadAll reads one request, for any number of resources, from one or more files. Each document is a
// whole request, a list of resources or one resource. An error means that a file could not be read at all.
func ReadAll(sources []Source, imposed Imposed) (*File, error) {
	r := orderReader{Decoder: datafile.NewDecoder(), imposed: imposed}
	lines, origins := datafile.Lines{}, datafile.Lines{}
	for i, source := range sources {
		if err := r.source(source.Data); err != nil {
			if refusal, ok := err.(*models.Error); ok { //nolint:errorlint // one that is wrapped has its lines
				err = datafile.Lines{}.Locate(refusal, nil)
			}
			return nil, attribute(err, func(string) string { return source.Name })
		}
		for location, line := range r.Lines {
			lines[location], origins[location] = line, i+1
		}
		clear(r.Lines)
	}
	if r.settings == nil {
		return nil, errEmpty
	}
	if !r.listed && len(r.items) == 0 {
		r.Faults.Add("resources", "is required")
	}
	file := r.file()
	file.lines, file.sources, file.origins = lines, sources, origins
	return file, nil
}

func (r *orderReader) source(data []byte) error {
	documents, err := r.batch.Parse(data)
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return errEmpty
	}
	r.heading = settings{}
	for i, document := range documents {
		r.first = i == 0
		if err := r.document(document); err != nil {
			return err
		}
	}
	return nil
}

// attribute names the file of each fault, if they have been located.
func attribute(err error, fileOf func(location string) string) error {
	if located, ok := errors.AsType[*datafile.Error](err); ok {
		for _, fault := range located.Refusal.Faults {
			located.Files = append(located.Files, fileOf(fault.Location))
		}
	}
	return err
}
