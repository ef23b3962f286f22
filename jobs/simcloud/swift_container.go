package simcloud

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	containerMeta = "X-Container-Meta-"
	quotaBytes    = containerMeta + "Quota-Bytes"
)

type container struct {
	Account, Name string
	Created       time.Time
	// Headers holds the metadata and the ACL. TempURL keys are among them in clear, since Swift gives them back.
	Headers map[string]string
}

func (k *container) key() string   { return k.Account + "/" + k.Name }
func (k *container) terms() []term { return []term{{"account", k.Account}} }

func (k *container) charge() (string, amounts) {
	_, project, _ := strings.Cut(k.Account, "_")
	return project, nil
}

func (s *state) serveContainer(c *swiftCall) error {
	const maxName = 256
	switch {
	case c.Method == http.MethodPut && len(c.name) > maxName:
		return badRequest("Container name length of %d longer than %d", len(c.name), maxName)
	case c.Method == http.MethodPut && c.container == nil:
		c.status = http.StatusCreated
		return s.stampContainer(c, &container{Account: c.account, Name: c.name, Created: s.now, Headers: map[string]string{}})
	case c.container == nil:
		return swiftPage(http.StatusNotFound)
	case c.Method == http.MethodPut:
		c.status, c.reply = http.StatusAccepted, []byte(swiftPage(http.StatusAccepted).message)
		return s.stampContainer(c, c.container)
	case c.Method == http.MethodPost:
		c.status = http.StatusNoContent
		return s.stampContainer(c, c.container)
	case c.Method == http.MethodDelete && s.blobs.count("container", c.container.key()) > 0:
		return swiftPage(http.StatusConflict)
	case c.Method == http.MethodDelete:
		c.status = http.StatusNoContent
		s.containers.delete(c.container.key())
		return nil
	case c.reads():
		return s.showContainer(c)
	}
	return swiftPage(http.StatusMethodNotAllowed)
}

// stampContainer merges a call's headers into a container's. An empty value removes, as X-Remove- does.
func (s *state) stampContainer(c *swiftCall, k *container) error {
	const maxValue = 256
	changes := map[string]string{}
	for name := range c.Header {
		value := c.Header.Get(name)
		if rest, ok := strings.CutPrefix(name, "X-Remove-"); ok {
			name, value = "X-"+rest, ""
		}
		_, notNumber := strconv.ParseUint(value, 10, 63)
		switch {
		case name == readACL:
			acl, err := cleanACL(value)
			if err != nil {
				return err
			}
			value = acl
		case !strings.HasPrefix(name, containerMeta):
			continue
		case len(value) > maxValue:
			return badRequest("Metadata value longer than %d: %s", maxValue, strings.ToLower(name))
		case name == quotaBytes && value != "" && notNumber != nil:
			return badRequest("Invalid bytes quota.")
		}
		if changes[name] == "" { // a value wins over its removal
			changes[name] = value
		}
	}
	maps.Copy(k.Headers, changes)
	maps.DeleteFunc(k.Headers, func(_, value string) bool { return value == "" })
	s.containers.put(k)
	return nil
}

func (s *state) showContainer(c *swiftCall) error {
	k := c.container
	for name, value := range k.Headers {
		if c.owner || name != readACL && !slices.Contains(tempURLKeys, name) {
			c.header.Set(name, value)
		}
	}
	blobs := s.blobs.where("container", k.key())
	c.header.Set("X-Container-Object-Count", strconv.Itoa(len(blobs)))
	c.header.Set("X-Container-Bytes-Used", strconv.Itoa(s.bytesUsed(k)))
	c.header.Set("X-Storage-Policy", "Policy-0")
	c.header.Set("X-Timestamp", fmt.Sprintf("%d.00000", k.Created.Unix()))
	return c.listing(mapped(blobs, func(b *blob) object {
		return object{"name": b.Name, "bytes": len(b.Data), "hash": b.etag(), "content_type": b.Type, "last_modified": stamp(b.Modified, micros)}
	}))
}
