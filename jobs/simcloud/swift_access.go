package simcloud

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // Swift still takes it
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const readACL = "X-Container-Read"

var tempURLKeys = []string{containerMeta + "Temp-Url-Key", containerMeta + "Temp-Url-Key-2"}

// authorizeSwift admits a signed URL, an account's own project, or a reader of a public container.
// Another project's admin is a stranger like any other.
func (s *state) authorizeSwift(c *swiftCall) error {
	if c.query.Has("temp_url_sig") || c.query.Has("temp_url_expires") {
		if !c.signed(s.now) {
			return refuse(http.StatusUnauthorized, "401 Unauthorized: Temp URL invalid\n")
		}
		return nil
	}
	known := s.authenticate(c.call)
	if known && c.project != "" && (slices.Contains(c.token.Roles, memberRole) || c.admin) {
		for _, reseller := range resellers {
			c.owner = c.owner || c.account == reseller+"_"+c.project
		}
	}
	switch {
	case c.owner || c.public():
		return nil
	case known:
		return swiftPage(http.StatusForbidden)
	}
	return swiftPage(http.StatusUnauthorized)
}

func (c *swiftCall) public() bool {
	if c.container == nil || !c.reads() {
		return false
	}
	acl := strings.Split(c.container.Headers[readACL], ",")
	return slices.Contains(acl, ".r:*") && (c.object != "" || slices.Contains(acl, ".rlistings"))
}

// signed checks a TempURL. Its signature covers the path from /v1 on, as behind a proxy that strips a prefix.
func (c *swiftCall) signed(now time.Time) bool {
	expires, err := strconv.ParseInt(c.query.Get("temp_url_expires"), 10, 64)
	if t, notISO := time.Parse(secondsZ, c.query.Get("temp_url_expires")); notISO == nil {
		expires, err = t.Unix(), nil
	}
	signature, notHex := hex.DecodeString(c.query.Get("temp_url_sig"))
	digest := map[int]func() hash.Hash{sha1.Size: sha1.New, sha256.Size: sha256.New, sha512.Size: sha512.New}[len(signature)]
	prefix := c.query.Get("temp_url_prefix")
	if err != nil || notHex != nil || digest == nil || expires < now.Unix() ||
		c.container == nil || c.object == "" || !strings.HasPrefix(c.object, prefix) {
		return false
	}
	path := "/v1/" + c.container.key() + "/" + c.object
	if c.query.Has("temp_url_prefix") {
		path = "prefix:/v1/" + c.container.key() + "/" + prefix
	}
	methods := []string{c.Method}
	if c.Method == http.MethodHead {
		methods = append(methods, http.MethodGet, http.MethodPost, http.MethodPut)
	}
	for _, name := range tempURLKeys {
		key, ok := c.container.Headers[name]
		if ok && slices.ContainsFunc(methods, func(method string) bool {
			mac := hmac.New(digest, []byte(key))
			_, _ = fmt.Fprintf(mac, "%s\n%d\n%s", method, expires, path) // a hash takes any write
			return hmac.Equal(mac.Sum(nil), signature)
		}) {
			return true
		}
	}
	return false
}

// cleanACL is a list of grants as Swift stores it. Only .r:* and .rlistings have an effect here.
func cleanACL(acl string) (string, error) {
	var grants []string
	for grant := range strings.SplitSeq(acl, ",") {
		grant = strings.TrimSpace(grant)
		if designator, host, ok := strings.Cut(grant, ":"); ok && strings.HasPrefix(designator, ".") {
			if !slices.Contains([]string{".r", ".ref", ".referer", ".referrer"}, designator) {
				return "", badRequest("Unknown designator '%s' in ACL: '%s'", designator, grant)
			}
			grant = ".r:" + host
		}
		if grant != "" {
			grants = append(grants, grant)
		}
	}
	return strings.Join(grants, ","), nil
}
