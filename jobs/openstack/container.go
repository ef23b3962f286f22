package openstack

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
)

// A container's name is its ID. Teams share a project, so the name ends in a digest of the marker.
// That only makes it unique: what proves that it is ours is in its metadata.
var containerDriver = driver{
	service: infra.Buckets,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		c, err := getContainer(ctx, r, containerName(o), 1)
		if is(err, NotFound) || err == nil && !c.belongsTo(o) {
			return nil, nil
		}
		return []infra.Seen{c.seen(o)}, err
	},
	create: createContainer,
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		c, err := getContainer(ctx, r, o.ID, 1)
		if err != nil || !c.belongsTo(o) {
			return gone, unsent(err)
		}
		return c.stamp(ctx, r, http.MethodPost, o)
	},
	delete: deleteContainer,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		c, err := b.container(ctx, o.ID)
		if err != nil || !c.belongsTo(o) {
			return gone, err
		}
		return c.seen(o), nil
	},
	marked: markedContainers,
}

var containerNames = regexp.MustCompile(`^(.+)-[0-9a-f]{12}$`)

func containerName(o Object) string { return o.Name + "-" + shortDigest(o.Marker) }

// shortDigest is 12 hex digits, for a name that has no room for the marker itself.
func shortDigest(marker string) string {
	digest := sha256.Sum256([]byte(marker))
	return hex.EncodeToString(digest[:6])
}

func (b *reading) container(ctx context.Context, name string) (container, error) {
	if c, listed := b.containers[name]; listed {
		return c, nil
	}
	return getContainer(ctx, b.Region, name, 1)
}

// containerSettings has an empty value for a header that must be absent.
func containerSettings(o Object) map[string]string {
	p := paramsOf[infra.Container](o)
	settings := map[string]string{markerHeader: o.Marker, keyHeader: o.Secret.Reveal(), readersHeader: "", quotaHeader: ""}
	if p.Public {
		settings[readersHeader] = ".r:*" // with .rlistings, anyone could read the names and the metadata too
	}
	if p.QuotaGB > 0 {
		settings[quotaHeader] = strconv.FormatInt(int64(p.QuotaGB)<<30, 10)
	}
	return settings
}

// Swift's PUT would as gladly change a container as make one, so the name is looked up first.
func createContainer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	c, err := getContainer(ctx, r, containerName(o), 1)
	switch {
	case err != nil && !is(err, NotFound):
		return infra.Seen{}, unsent(err)
	case err == nil && !c.belongsTo(o):
		return infra.Seen{}, &Error{Class: Conflict, Service: infra.Buckets, Message: "the container " + c.name + " exists, and Slipway did not make it"}
	}
	return c.stamp(ctx, r, http.MethodPut, o)
}

// markedContainers asks only those whose names could be ours, since a listing holds no metadata.
func markedContainers(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	b.containers = map[string]container{}
	for after := ""; ; {
		var page []swiftEntry
		if _, err := b.swift(ctx, request{method: http.MethodGet, url: "?format=json&marker=" + url.QueryEscape(after)}, &page); err != nil {
			return nil, optional(err)
		}
		if len(page) == 0 {
			return marked, nil
		}
		if page[len(page)-1].Name <= after {
			return nil, brokenList(infra.Buckets, "containers", "leads back to a page already read")
		}
		for _, entry := range page {
			after = entry.Name
			parts := containerNames.FindStringSubmatch(entry.Name)
			if parts == nil {
				continue
			}
			c, err := getContainer(ctx, b.Region, entry.Name, 1)
			if err != nil && !is(err, NotFound) {
				return nil, err
			}
			if marker := c.header.Get(markerHeader); infra.IsMarker(marker) {
				b.containers[c.name], marked = c, append(marked, infra.Marked{ID: c.name, Name: parts[1], Marker: marker})
			}
		}
	}
}
