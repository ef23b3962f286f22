package simcloud

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const swiftLimit = 10_000

// showAccount gives no object counts but 0: a real account learns them late, so nobody should lean on them.
func (s *state) showAccount(c *swiftCall) error {
	containers := s.containers.where("account", c.account)
	c.header.Set("X-Account-Container-Count", strconv.Itoa(len(containers)))
	c.header.Set("X-Account-Object-Count", "0")
	c.header.Set("X-Account-Bytes-Used", "0")
	err := c.listing(mapped(containers, func(k *container) object {
		return object{"name": k.Name, "count": 0, "bytes": 0, "last_modified": stamp(k.Created, micros)}
	}))
	if len(containers) == 0 && c.wantsJSON() {
		c.status = http.StatusOK // even to a HEAD, for an account that was never used
	}
	return err
}

func (c *swiftCall) wantsJSON() bool {
	return c.query.Get("format") == "json" || strings.Contains(c.Header.Get("Accept"), "application/json")
}

// listing answers with a page of entries, which are in the order of their names. There are no links:
// a client asks on from the last name until a page is empty.
func (c *swiftCall) listing(entries []object) (err error) {
	limit, err := strconv.Atoi(c.query.Get("limit"))
	if err != nil || limit < 0 {
		limit, err = swiftLimit, nil
	}
	if limit > swiftLimit {
		return refuse(http.StatusPreconditionFailed, "Maximum limit is %d", swiftLimit)
	}
	name := func(entry object) string { return entry["name"].(string) }
	entries = slices.DeleteFunc(entries, func(entry object) bool {
		return name(entry) <= c.query.Get("marker") || !strings.HasPrefix(name(entry), c.query.Get("prefix"))
	})
	entries = entries[:min(limit, len(entries))]

	c.status = http.StatusOK
	if c.wantsJSON() {
		c.header.Set("Content-Type", "application/json; charset=utf-8")
		c.reply, err = json.Marshal(entries)
	} else {
		c.header.Set("Content-Type", "text/plain; charset=utf-8")
		for _, entry := range entries {
			c.reply = append(c.reply, name(entry)+"\n"...)
		}
	}
	if c.Method == http.MethodHead || len(c.reply) == 0 {
		c.status = http.StatusNoContent
	}
	return err
}

// bulkDelete takes a path a line. It answers 200 whatever happens: the outcome is in the body.
func (s *state) bulkDelete(c *swiftCall, lines string) (err error) {
	deleted, missing, failures := 0, 0, [][]string{}
	status, message := "200 OK", ""
	paths := slices.DeleteFunc(strings.Split(lines, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	switch {
	case len(paths) == 0:
		status, message = "400 Bad Request", "Invalid bulk delete."
	case len(paths) > swiftLimit:
		paths, status, message = nil, "413 Request Entity Too Large", "Maximum Bulk Deletes: 10000 per request"
	}
	for _, line := range paths {
		path := strings.TrimSpace(line)
		if plain, err := url.PathUnescape(path); err == nil {
			path = plain
		}
		key := c.account + "/" + strings.TrimLeft(path, "/")
		_, isBlob := s.blobs.get(key)
		_, isContainer := s.containers.get(key)
		switch {
		case isBlob:
			s.blobs.delete(key)
			deleted++
		case !isContainer:
			missing++
		case s.blobs.count("container", key) > 0:
			status, failures = "400 Bad Request", append(failures, []string{line, "409 Conflict"})
		default:
			s.containers.delete(key)
			deleted++
		}
	}
	c.header.Set("Content-Type", "application/json")
	c.status = http.StatusOK
	c.reply, err = json.Marshal(object{
		"Response Status": status, "Response Body": message, "Number Deleted": deleted, "Number Not Found": missing, "Errors": failures,
	})
	return err
}
