package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	markerHeader  = "X-Container-Meta-Slipway"
	keyHeader     = "X-Container-Meta-Temp-Url-Key"
	quotaHeader   = "X-Container-Meta-Quota-Bytes"
	readersHeader = "X-Container-Read"
)

// swift calls a path under the project's account. The portal stands in only if it is a reseller
// admin: to Swift, any other admin is a stranger.
func (r *Region) swift(ctx context.Context, req request, out any) (*reply, error) {
	req.service = infra.Buckets
	got, err := r.do(ctx, req, out)
	if err != nil && r.standsIn() && r.barred != nil && Classify(err).Status == http.StatusForbidden {
		return nil, r.barred
	}
	return got, err
}

// swiftAccount turns the address of the token's account into that of the region's project.
func (r *Region) swiftAccount(root string) (string, error) {
	switch {
	case !r.standsIn():
		return root, nil
	case strings.Contains(root, r.portal):
		return strings.Replace(root, r.portal, r.ProjectID, 1), nil
	default: // the token chooses the account, and in the portal's own everything would look deleted
		return "", &Error{Class: Conflict, Service: infra.Buckets, Message: "only the identity's own user can reach its containers, and it cannot sign in: repair the identity"}
	}
}

type swiftEntry struct {
	Name string `json:"name"`
}

// container is what one GET tells.
type container struct {
	name    string
	facts   infra.Facts
	header  http.Header
	objects []swiftEntry
}

// getContainer lists up to `most` objects. It fills in the name and the facts even if there is no such container.
func getContainer(ctx context.Context, r *Region, name string, most int) (c container, err error) {
	s, err := r.session(ctx)
	if err != nil {
		return c, err
	}
	// Its users may not reach Swift where the portal does.
	address := cmp.Or(s.catalog.url("object-store", "public", r.Name), s.catalog.find(r.cloud.cfg, r.Name, infra.Buckets))
	root, err := r.swiftAccount(parseAddress(projectPattern.ReplaceAllLiteralString(address, s.login.ProjectID)).root(infra.Buckets, ""))
	if err != nil {
		return c, err
	}
	c.name, c.facts = name, infra.Facts{Address: root + url.PathEscape(name), Region: r.Name}
	got, err := r.swift(ctx, request{
		method: http.MethodGet, url: fmt.Sprintf("%s?format=json&limit=%d", url.PathEscape(name), most),
		headers: map[string]string{"X-Newest": "true"}, // else any one replica answers
	}, &c.objects)
	if err == nil {
		c.header = got.header
	}
	return c, err
}

// belongsTo tells ours from a namesake made after ours was deleted. The key is proof enough, should
// someone have removed the marker.
func (c container) belongsTo(o Object) bool {
	return o.Marker != "" && c.header.Get(markerHeader) == o.Marker || o.Secret != "" && c.header.Get(keyHeader) == o.Secret.Reveal()
}

func (c container) seen(o Object) infra.Seen {
	seen := infra.Seen{ID: c.name, Phase: infra.Ready, Facts: c.facts, Used: len(c.objects) > 0}
	for name, value := range containerSettings(o) {
		seen.Differs = seen.Differs || c.header.Get(name) != value
	}
	return seen
}

// stamp sends all the object's settings.
func (c container) stamp(ctx context.Context, r *Region, method string, o Object) (infra.Seen, error) {
	return infra.Seen{ID: c.name, Phase: infra.Ready, Facts: c.facts}, c.send(ctx, r, method, containerSettings(o))
}

// send sets headers, and removes those that are empty. Swift leaves the others as they are.
func (c container) send(ctx context.Context, r *Region, method string, settings map[string]string) error {
	headers := map[string]string{}
	for name, value := range settings {
		if value == "" {
			name, value = strings.Replace(name, "X-", "X-Remove-", 1), "x"
		}
		headers[name] = value
	}
	_, err := r.swift(ctx, request{method: method, url: url.PathEscape(c.name), headers: headers}, nil)
	return err
}

// swiftRefuses reports whether the project's account is closed to Slipway, as it is without Swift's role.
func (r *Region) swiftRefuses(ctx context.Context) (bool, error) {
	_, err := r.swift(ctx, request{method: http.MethodGet, url: "?format=json&limit=1"}, nil)
	return is(err, Refused) && Classify(err).Status == http.StatusForbidden, optional(err)
}
