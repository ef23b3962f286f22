package contract

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

const meta = "X-Container-Meta-"

// container makes one that is purged and deleted when the test ends, and returns its path.
func (c *cloud) container(swift service, suffix string) string {
	c.Helper()
	path := "/" + c.name + suffix
	c.Cleanup(func() {
		if listing := swift.get(path); listing.status == http.StatusOK {
			for _, entry := range listing.body.(arr) {
				swift.delete(path + "/" + entry.(obj)["name"].(string))
			}
			swift.delete(path).is(http.StatusNoContent)
		}
	})
	swift.put(path, nil).is(http.StatusCreated)
	return path
}

func TestContainers(t *testing.T) {
	onBoth(t, func(c *cloud) {
		swift := c.lookUp("object-store", "RegionOne")
		head := func(path string) reply { return swift.call(http.MethodHead, path, nil) }
		swift.get("/"+c.name).reads(http.StatusNotFound, "<html><h1>Not Found</h1><p>The resource could not be found.</p></html>")
		head("/"+c.name).is(http.StatusNotFound).hasHeader("X-Trans-Id", regexp.MustCompile(`^tx[0-9a-f]{21}-[0-9a-f]{10}$`))
		swift.post("/"+c.name, nil).is(http.StatusNotFound)

		path := c.container(swift.with(meta+"Marker", "ours").with(meta+"Spare", "x"), "")
		swift.with(meta+"Marker", "theirs").put(path, nil).is(http.StatusAccepted)
		head(path).is(http.StatusNoContent).hasHeader(meta+"Marker", "theirs").hasHeader(meta+"Spare", "x")
		swift.with("X-Remove-Container-Meta-Spare", "x").with(meta+"Marker", "").post(path, nil).is(http.StatusNoContent)
		head(path).hasHeader(meta+"Marker", "").hasHeader(meta+"Spare", "").hasHeader("X-Container-Object-Count", "0")
		swift.with(meta+"Long", strings.Repeat("x", 257)).post(path, nil).reads(http.StatusBadRequest, holding("longer than 256"))
		swift.with(meta+"Quota-Bytes", "x").post(path, nil).reads(http.StatusBadRequest, "Invalid bytes quota.")
		swift.with("X-Container-Read", ".x:*").post(path, nil).reads(http.StatusBadRequest, holding("Unknown designator"))

		c.container(swift, "-2")
		head("").is(http.StatusNoContent).hasHeader("X-Account-Container-Count", aCount)
		swift.get("?limit=1&prefix="+c.name).reads(http.StatusOK, arr{obj{"name": c.name, "count": 0, "last_modified": aNaiveTime}})
		swift.get("?marker="+c.name+"&prefix="+c.name).reads(http.StatusOK, arr{obj{"name": c.name + "-2"}})
		swift.get("?prefix="+c.name+"-3").reads(http.StatusOK, arr{})
		swift.with("Accept", "*/*").get("?prefix=" + c.name + "-3").is(http.StatusNoContent)
		swift.get("?limit=10001").is(http.StatusPreconditionFailed)

		c.lookUp("object-store", "RegionTwo").get(path).is(http.StatusNotFound)
		swift.anonymous().get(path).reads(http.StatusUnauthorized, holding("<h1>Unauthorized</h1>"))
		swift.asStranger().get(path).reads(http.StatusForbidden, holding("<h1>Forbidden</h1>"))
		swift.asStranger().get("").is(http.StatusForbidden)
	})
}

func TestObjectsQuotaAndBulkDelete(t *testing.T) {
	onBoth(t, func(c *cloud) {
		swift := c.lookUp("object-store", "RegionTwo")
		path := c.container(swift.with(meta+"Quota-Bytes", "10"), "")
		const etag = "5d41402abc4b2a76b9719d911017c592"
		swift.send(http.MethodPut, path+"/a/b", "hello").is(http.StatusCreated).hasHeader("Etag", etag)
		swift.send(http.MethodPut, path+"/big", "hello world").reads(http.StatusRequestEntityTooLarge, "Upload exceeds quota.")
		swift.send(http.MethodPut, path+"-2/a", "hello").is(http.StatusNotFound)
		swift.get(path+"/a/b").reads(http.StatusOK, "hello").hasHeader("Content-Type", "text/plain")
		swift.get(path).reads(http.StatusOK, arr{obj{"name": "a/b", "bytes": 5, "hash": etag}}).hasHeader("X-Container-Bytes-Used", "5")
		swift.delete(path).reads(http.StatusConflict, holding("<h1>Conflict</h1>"))
		swift.delete(path + "/none").is(http.StatusNotFound)

		bulk := func(lines string) reply {
			return swift.send(http.MethodPost, "?bulk-delete=true", lines).is(http.StatusOK)
		}
		bulk("").has(obj{"Response Status": "400 Bad Request", "Response Body": "Invalid bulk delete."})
		bulk(c.name).has(obj{"Response Status": "400 Bad Request", "Errors": arr{arr{c.name, "409 Conflict"}}})
		bulk(path + "/a%2Fb\n" + c.name + "/none\n").has(obj{"Response Status": "200 OK", "Number Deleted": 1, "Number Not Found": 1, "Errors": arr{}})
		swift.delete(path).is(http.StatusNoContent)
		swift.delete(path).is(http.StatusNotFound)
	})
}

func TestTempURLsAndPublicContainers(t *testing.T) {
	onBoth(t, func(c *cloud) {
		swift := c.lookUp("object-store", "RegionOne")
		path := c.container(swift.with(meta+"Temp-URL-Key", "one").with(meta+"Temp-URL-Key-2", "two"), "")
		other, anyone, soon := c.container(swift, "-2"), swift.anonymous(), time.Now().Add(time.Hour).Unix()
		_, account, _ := strings.Cut(swift.url, "/v1/")
		signed := func(method, path, key string, expires int64) string {
			mac := hmac.New(sha256.New, []byte(key))
			_, _ = fmt.Fprintf(mac, "%s\n%d\n%s", method, expires, "/v1/"+account+path)
			return fmt.Sprintf("%s?temp_url_sig=%x&temp_url_expires=%d", path, mac.Sum(nil), expires)
		}
		anyone.send(http.MethodPut, signed("PUT", path+"/a", "one", soon), "hello").is(http.StatusCreated)
		anyone.get(signed("GET", path+"/a", "two", soon)).reads(http.StatusOK, "hello")
		anyone.call(http.MethodHead, signed("PUT", path+"/a", "one", soon), nil).is(http.StatusOK)
		for _, url := range []string{
			signed("PUT", path+"/a", "one", soon), signed("GET", path+"/a", "three", soon), signed("GET", path+"/a", "one", 5),
			signed("GET", other+"/a", "one", soon), signed("GET", other+"/a", "", soon), signed("GET", path, "one", soon),
		} {
			anyone.get(url).reads(http.StatusUnauthorized, holding("Temp URL invalid"))
		}

		swift.with("X-Remove-Container-Meta-Temp-Url-Key-2", "x").post(path, nil).is(http.StatusNoContent)
		anyone.get(signed("GET", path+"/a", "two", soon)).is(http.StatusUnauthorized)
		anyone.get(signed("GET", path+"/a", "one", soon)).is(http.StatusOK)

		anyone.get(path + "/a").is(http.StatusUnauthorized)
		swift.with("X-Container-Read", ".r:*").post(path, nil).is(http.StatusNoContent)
		anyone.get(path+"/a").reads(http.StatusOK, "hello")
		anyone.get(path).is(http.StatusUnauthorized)
		anyone.delete(path + "/a").is(http.StatusUnauthorized)
		swift.with("X-Container-Read", ".r:*, .rlistings").post(path, nil)
		swift.get(path).hasHeader("X-Container-Read", ".r:*,.rlistings").hasHeader(meta+"Temp-Url-Key", "one")
		anyone.get(path).is(http.StatusOK).hasHeader("X-Container-Read", "").hasHeader(meta+"Temp-Url-Key", "")
		swift.with("X-Remove-Container-Read", "x").post(path, nil)
		anyone.get(path + "/a").is(http.StatusUnauthorized)
	})
}
