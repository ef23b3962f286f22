package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"sync"

	"github.com/slipway-portal/slipway/static"
)

// A writer holds a megabyte of tables, and live pages are fetched often.
var zippers = sync.Pool{New: func() any {
	zipper, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return zipper
}}

// compressed returns a page as it is to be sent, and sets the headers that say so.
func compressed(header http.Header, r *http.Request, html []byte) []byte {
	header.Add("Vary", "Accept-Encoding")
	// A page may hold a secret beside words from its address. If another site chose those words,
	// the compressed length would tell it when it had guessed right.
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" || !static.AcceptsGzip(r) {
		return html
	}
	zipper := zippers.Get().(*gzip.Writer)
	defer zippers.Put(zipper)
	var zipped bytes.Buffer
	zipper.Reset(&zipped)
	_, _ = zipper.Write(html) // a buffer takes everything
	_ = zipper.Close()
	header.Set("Content-Encoding", "gzip")
	return zipped.Bytes()
}
