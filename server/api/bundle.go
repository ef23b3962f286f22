package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
)

// bundleType is that of a body with several files.
const bundleType = "multipart/mixed"

var errBundle = models.Invalid("body", "is not %s with the boundary that its Content-Type names", bundleType)

// sources returns the files of the body: its parts, or itself.
func (c *call) sources() (sources []orderfile.Source, err error) {
	mediaType, params, _ := mime.ParseMediaType(c.contentType)
	if mediaType != bundleType {
		return []orderfile.Source{{Data: c.body}}, nil
	}
	// The reader takes a body that breaks off in a part's header for one that has ended.
	if !bytes.Contains(c.body, []byte("--"+params["boundary"]+"--")) {
		return nil, errBundle
	}
	parts := multipart.NewReader(bytes.NewReader(c.body), params["boundary"])
	for len(sources) <= intake.MaxItems {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return sources, nil
		} else if err != nil {
			return nil, errBundle
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return nil, errBundle
		}
		// Not part.FileName, which drops the folder: two files may differ in nothing else.
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		sources = append(sources, orderfile.Source{Name: cmp.Or(disposition["filename"], fmt.Sprint("part ", len(sources)+1)), Data: data})
	}
	return nil, models.Errorf(models.CodeTooLarge, "The request has more than %d files, which is the most. Split it.", intake.MaxItems)
}
