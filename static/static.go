// Package static holds the pages' style sheet, scripts and icons, and serves them from memory.
//
// The files under css/ are joined, in the order of their paths, into the one sheet app.css.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// Prefix is the route that [Serve] answers under.
const Prefix = "/static/"

//go:embed css js/*.js icons
var sources embed.FS

// The system's own table may call a script plain text, which browsers refuse as a module.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

type bundle struct {
	// version is one hash of all files, so that modules can import each other by plain names.
	version       string
	plain, zipped map[string][]byte
}

var embedded = sync.OnceValue(func() bundle {
	b, err := pack(sources)
	if err != nil {
		panic(fmt.Sprintf("static: read the embedded files: %v", err))
	}
	return b
})

// Route returns the route of a file, such as "app.css" or "js/main.js". It changes with the content.
func Route(name string) string { return Prefix + embedded().version + "/" + name }

// Serve answers a request for a [Route].
func Serve(w http.ResponseWriter, r *http.Request) {
	b := embedded()
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	body, ok := b.plain[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Set("Vary", "Accept-Encoding")
	// During an upgrade a page may ask another release for its files, which must not be kept.
	header.Set("Cache-Control", "no-store")
	if version == b.version {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if AcceptsGzip(r) {
		header.Set("Content-Encoding", "gzip")
		body = b.zipped[name]
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // it fails only when the visitor has left
}

// AcceptsGzip reports whether the answer may be compressed.
func AcceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, weight, weighted := strings.Cut(strings.TrimSpace(offer), ";"); coding == "gzip" {
			return !weighted || strings.ContainsAny(weight, "123456789")
		}
	}
	return false
}

func pack(files fs.FS) (bundle, error) {
	b, hash := bundle{plain: map[string][]byte{}, zipped: map[string][]byte{}}, sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if path.Ext(name) == ".css" {
			name = "app.css"
		}
		b.plain[name] = append(b.plain[name], content...)
		hash.Write(append([]byte(name), content...))
		return err
	})
	b.version = hex.EncodeToString(hash.Sum(nil)[:6])
	for name, content := range b.plain {
		b.zipped[name] = compress(content)
	}
	return b, err
}

func compress(content []byte) []byte {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(content) // a buffer takes everything
	_ = w.Close()
	return zipped.Bytes()
}
