package openstack

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	secondKeyHeader = "X-Container-Meta-Temp-Url-Key-2"
	keyMarkerHeader = "X-Container-Meta-Slipway-Key-2"
)

// A container's second key is a header. Its marker is another, which the same call sets and removes.
var containerKeyDriver = driver{
	service: infra.Buckets,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		if keyContainer(o) == "" {
			return nil, nil
		}
		c, err := getContainer(ctx, r, keyContainer(o), 1)
		if err != nil || !c.hasKeyOf(o) {
			return nil, forgiveAbsence(err)
		}
		return []infra.Seen{c.seenKey(o)}, nil
	},
	create: setKey,
	update: setKey,
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		c, err := getContainer(ctx, r, keyContainer(o), 1)
		if err != nil || !c.hasKeyOf(o) {
			return gone, unsent(err)
		}
		return gone, c.send(ctx, r, http.MethodPost, map[string]string{secondKeyHeader: "", keyMarkerHeader: ""})
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		c, err := b.container(ctx, keyContainer(o))
		if err != nil || !c.hasKeyOf(o) {
			return gone, err
		}
		return c.seenKey(o), nil
	},
	// A sweep has listed the containers by now, as their type sorts first.
	marked: func(_ context.Context, b *reading) (marked []infra.Marked, _ error) {
		for _, c := range b.containers {
			if marker := c.header.Get(keyMarkerHeader); infra.IsMarker(marker) {
				marked = append(marked, infra.Marked{ID: c.keyID(marker), Name: c.name, Marker: marker, Facts: infra.Facts{Parent: c.name}})
			}
		}
		return marked, nil
	},
}

// An orphan has no params.
func keyContainer(o Object) string {
	return cmp.Or(o.Facts.Parent, o.Peers[paramsOf[infra.ContainerKey](o).Container].ID)
}

// keyID differs for each credential that has had the place, so that one's late create is not taken for the next.
func (c container) keyID(marker string) string { return c.name + ":" + shortDigest(marker) }

func (c container) hasKeyOf(o Object) bool {
	return c.header.Get(keyMarkerHeader) == o.Marker || o.Secret != "" && c.header.Get(secondKeyHeader) == o.Secret.Reveal()
}

func (c container) seenKey(o Object) infra.Seen {
	c.facts.Parent = c.name
	return infra.Seen{
		ID: c.keyID(o.Marker), Phase: infra.Ready, Facts: c.facts,
		Differs: c.header.Get(keyMarkerHeader) != o.Marker || c.header.Get(secondKeyHeader) != o.Secret.Reveal(),
	}
}

// setKey never writes over a key that someone else may be signing with.
func setKey(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	c, err := getContainer(ctx, r, keyContainer(o), 1)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	if !strings.HasSuffix(c.name, shortDigest(c.header.Get(markerHeader))) {
		return infra.Seen{}, &Error{Class: Conflict, Service: infra.Buckets, Message: "the container " + c.name +
			" does not bear the bucket's marker, and may be someone else's: repair the bucket"}
	}
	if c.header.Get(secondKeyHeader) != "" && !c.hasKeyOf(o) {
		return infra.Seen{}, &Error{Class: Conflict, Service: infra.Buckets, Message: "the container " + c.name +
			" has a second key already, and can have no third. If nobody needs that one, remove its metadata Temp-Url-Key-2"}
	}
	seen := c.seenKey(o)
	seen.Differs = false
	return seen, c.send(ctx, r, http.MethodPost, map[string]string{secondKeyHeader: o.Secret.Reveal(), keyMarkerHeader: o.Marker})
}
