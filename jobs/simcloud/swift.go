package simcloud

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/google/uuid"
)

// resellers are the prefixes of account names. They keep the regions apart.
var resellers = map[string]string{regionOne: "AUTH", regionTwo: "TWO"}

func (s *state) swift() *service {
	return &service{
		name: ObjectStore, project: "swift", kind: "object-store", endpoint: "/v1/{reseller}_{project}",
		regions: []string{regionOne, regionTwo}, raw: s.serveSwift,
	}
}

// A swiftCall is a call to an account, to one of its containers, or to an object in that.
type swiftCall struct {
	*call
	account, name, object string
	container             *container // nil if there is none of that name
	owner                 bool       // the token is for the account's project
	reply                 []byte
}

// swiftPages are the words of the pages that Swift sends when it has nothing more to say.
var swiftPages = map[int]string{
	http.StatusAccepted:         "The request is accepted for processing.",
	http.StatusUnauthorized:     "This server could not verify that you are authorized to access the document you requested.",
	http.StatusForbidden:        "Access was denied to this resource.",
	http.StatusNotFound:         "The resource could not be found.",
	http.StatusMethodNotAllowed: "The method is not allowed for this resource.",
	http.StatusConflict:         "There was a conflict when trying to complete your request.",
}

func swiftPage(status int) *refusal {
	return refuse(status, "<html><h1>%s</h1><p>%s</p></html>", http.StatusText(status), swiftPages[status])
}

// serveSwift stands apart from [state.serve]: Swift speaks in headers and HTML, and takes calls with no token.
func (s *state) serveSwift(w http.ResponseWriter, r *http.Request) {
	c := &swiftCall{call: &call{Request: r, origin: originOf(r), query: r.URL.Query(), header: w.Header()}}
	id := fmt.Sprintf("tx%s-%010x", hexID(uuid.NewString())[:21], s.now.Unix())
	c.header.Set("X-Trans-Id", id)
	c.header.Set("X-Openstack-Request-Id", id)
	c.header.Set("Content-Type", "text/html; charset=UTF-8")
	if err := s.routeSwift(c); err != nil {
		c.status, c.reply = http.StatusInternalServerError, []byte(err.Error())
		if ref, ok := errors.AsType[*refusal](err); ok {
			c.status = ref.status
		}
	}
	if c.status == http.StatusUnauthorized {
		c.header.Set("WWW-Authenticate", fmt.Sprintf(`Swift realm=%q, Keystone uri="%s/identity/v3"`, c.account, c.origin))
	}
	w.WriteHeader(c.status)
	if r.Method != http.MethodHead {
		_, _ = w.Write(c.reply) // w is a buffer
	}
}

func (s *state) routeSwift(c *swiftCall) error {
	path, ok := strings.CutPrefix(c.URL.Path, "/"+ObjectStore+"/v1/")
	if !ok {
		return swiftPage(http.StatusNotFound)
	}
	c.account, path, _ = strings.Cut(path, "/")
	c.name, c.object, _ = strings.Cut(path, "/")
	c.container, _ = s.containers.get(c.account + "/" + c.name)
	if err := s.authorizeSwift(c); err != nil {
		return err
	}
	body, err := io.ReadAll(c.Body)
	switch {
	case err != nil:
		return err
	case c.object != "":
		return s.serveObject(c, body)
	case c.name != "":
		return s.serveContainer(c)
	case c.reads():
		return s.showAccount(c)
	case c.query.Has("bulk-delete") && (c.Method == http.MethodPost || c.Method == http.MethodDelete):
		return s.bulkDelete(c, string(body))
	}
	return swiftPage(http.StatusMethodNotAllowed)
}

func (c *swiftCall) reads() bool { return c.Method == http.MethodGet || c.Method == http.MethodHead }
