package simcloud

import (
	"cmp"
	"crypto/md5" //nolint:gosec // Swift's ETag
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// A blob is what Swift calls an object.
type blob struct {
	Container, Name, Type string
	Data                  []byte
	Modified              time.Time
}

func (b *blob) key() string   { return b.Container + "/" + b.Name }
func (b *blob) terms() []term { return []term{{"container", b.Container}} }
func (b *blob) etag() string  { return fmt.Sprintf("%x", md5.Sum(b.Data)) } //nolint:gosec // Swift's ETag

func (s *state) bytesUsed(k *container) int {
	used := 0
	for _, b := range s.blobs.index[term{"container", k.key()}] {
		used += len(b.Data)
	}
	return used
}

func (s *state) serveObject(c *swiftCall, body []byte) error {
	if c.container == nil {
		return swiftPage(http.StatusNotFound)
	}
	b, exists := s.blobs.get(c.container.key() + "/" + c.object)
	switch {
	case c.Method == http.MethodPut:
		// What an upload replaces still counts against it.
		if limit, err := strconv.Atoi(c.container.Headers[quotaBytes]); err == nil && s.bytesUsed(c.container)+len(body) > limit {
			return refuse(http.StatusRequestEntityTooLarge, "Upload exceeds quota.")
		}
		b = &blob{c.container.key(), c.object, cmp.Or(c.Header.Get("Content-Type"), "application/octet-stream"), body, s.now}
		s.blobs.put(b)
		c.status = http.StatusCreated
	case !exists:
		return swiftPage(http.StatusNotFound)
	case c.Method == http.MethodDelete:
		s.blobs.delete(b.key())
		c.status = http.StatusNoContent
		return nil
	case c.reads():
		c.header.Set("Content-Type", b.Type)
		c.header.Set("Content-Length", strconv.Itoa(len(b.Data)))
		// Unlike a real Swift, this one may share its host with the portal: an upload must not run as a page of it.
		c.header.Set("Content-Security-Policy", "sandbox")
		c.status, c.reply = http.StatusOK, b.Data
	default:
		return swiftPage(http.StatusMethodNotAllowed)
	}
	c.header.Set("Etag", b.etag())
	c.header.Set("Last-Modified", b.Modified.Format(http.TimeFormat))
	return nil
}
