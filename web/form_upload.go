package web

import (
	"errors"
	"io"
	"net/http"
)

// parseForm reads a form of either encoding into PostForm, with each file's content as its field's
// value. Within mostBytes, no file is written to disk.
func parseForm(r *http.Request, mostBytes int64) error {
	if err := r.ParseForm(); err != nil {
		return err
	}
	if err := r.ParseMultipartForm(mostBytes); errors.Is(err, http.ErrNotMultipart) {
		return nil
	} else if err != nil {
		return err
	}
	for name, files := range r.MultipartForm.File {
		file, err := files[0].Open()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		r.PostForm.Set(name, string(content))
	}
	return nil
}
