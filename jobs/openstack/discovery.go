package openstack

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/utils"

	"github.com/slipway-portal/slipway/models/infra"
)

// microversion agrees on a microversion with a service, once. Each address is asked on its own, so
// one that hangs holds up no other.
func (c *Cloud) microversion(ctx context.Context, s *session, service infra.Service, addr address) (string, error) {
	key := addr.base + apis[service].version
	known, ok := c.microversions.Load(key)
	if !ok {
		select {
		case result := <-c.share(ctx, key, func(ctx context.Context) (any, error) {
			agreed, err := c.negotiate(ctx, s, service, addr)
			if err == nil {
				c.microversions.Store(key, agreed)
			}
			return agreed, err
		}):
			if result.Err != nil {
				return "", result.Err
			}
			known = result.Val
		case <-ctx.Done():
			return "", &Error{Class: Unavailable, Service: service, Message: service.Product() + " did not answer in time", cause: ctx.Err()}
		}
	}
	agreed, _ := known.(string)
	return agreed, nil
}

func (c *Cloud) negotiate(ctx context.Context, s *session, service infra.Service, addr address) (string, error) {
	want := apis[service]
	var doc versionDocument
	ask := func(url string) *Error {
		_, err := c.send(ctx, request{service: service, method: http.MethodGet, url: url, token: s.token, choices: true}, &doc)
		return Classify(err)
	}
	e := ask(addr.base + want.version + "/")
	if e != nil && e.Status != 0 && e.Status < 500 && e.Class != Credentials && e.Class != Unavailable {
		e = ask(addr.base) // Gateways often pass only one of the two documents.
	}
	if e != nil {
		if e.Class != Credentials {
			e.Class = Unavailable
		}
		return "", e
	}
	offered, ok := doc.find(want.version)
	if !ok && doc.Version.ID == "" && len(doc.Versions) == 0 {
		return "", &Error{Class: Unavailable, Service: service, Message: service.Product() + " did not say which versions it speaks"}
	}
	newest := offered.newest()
	if !ok || newest < want.least {
		return "", &Error{Class: Refused, Service: service, Message: fmt.Sprintf("%s is too old: Slipway needs its API at version %d.%d or later",
			service.Product(), want.major, want.least)}
	}
	return fmt.Sprintf("%d.%d", want.major, min(want.most, newest)), nil
}

// versionDocument is what a service says at its root, or at the root of one version.
type versionDocument struct {
	Version  apiVersion  `json:"version"`
	Versions versionList `json:"versions"`
}

// find returns the version with an ID such as "v3", which "v3.14" matches too.
func (d versionDocument) find(id string) (apiVersion, bool) {
	for _, v := range append([]apiVersion{d.Version}, d.Versions...) {
		if v.ID == id || strings.HasPrefix(v.ID, id+".") {
			return v, true
		}
	}
	return apiVersion{}, false
}

type apiVersion struct {
	ID         string `json:"id"`
	Version    string `json:"version"`
	MaxVersion string `json:"max_version"`
	Links      []link `json:"links"`
}

// newest is the minor part of the newest microversion, or 0 if there are none.
func (v apiVersion) newest() int {
	for _, text := range []string{v.MaxVersion, v.Version} {
		if _, minor, err := utils.ParseMicroversion(text); err == nil {
			return minor
		}
	}
	return 0
}

type versionList []apiVersion

// UnmarshalJSON reads a list, also one that is wrapped in "values", as Keystone's is.
func (l *versionList) UnmarshalJSON(data []byte) error {
	var wrapped struct{ Values []apiVersion }
	if json.Unmarshal(data, &wrapped) == nil {
		*l = wrapped.Values
		return nil
	}
	return json.Unmarshal(data, (*[]apiVersion)(l))
}
