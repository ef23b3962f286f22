package openstack

import (
	"context"
	"net/url"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Nova's clock may be behind ours. A server that the list misses even so is read by itself.
const clockSlack = time.Minute

// Read observes objects of one watcher, with one list call for all of them, and answers in their order.
func (r *Region) Read(ctx context.Context, objects []Object) ([]infra.Seen, error) {
	batch := &reading{Region: r, many: len(objects) > 1}
	for _, o := range objects {
		if batch.since.IsZero() || o.SentAt.Before(batch.since) {
			batch.since = o.SentAt
		}
	}
	seen := make([]infra.Seen, len(objects))
	for i, o := range objects {
		var err error
		if seen[i], err = batch.observe(ctx, o); err != nil {
			return nil, err
		}
	}
	return seen, nil
}

// reading shares lists among the objects of one Read.
type reading struct {
	*Region
	many    bool
	since   time.Time
	servers map[string]novaServer
	volumes map[string]cinderVolume
}

func (b *reading) observe(ctx context.Context, o Object) (infra.Seen, error) {
	seen, err := drivers[o.Params.Type()].read(ctx, b, o)
	if is(err, NotFound) {
		return gone, nil
	}
	return seen, err
}

// server and volume never take absence from a list for deletion: lists skip what they cannot reach.
func (b *reading) server(ctx context.Context, id string) (novaServer, error) {
	if b.many && b.servers == nil {
		query := url.Values{"changes-since": {b.since.Add(-clockSlack).UTC().Format(time.RFC3339)}}
		servers, err := list[novaServer](ctx, b.Region, infra.Compute, "servers/detail", "servers", query)
		if err != nil {
			return novaServer{}, listFailed(err)
		}
		b.servers = indexBy(servers, func(s novaServer) string { return s.ID })
	}
	// Lists leave out the fault of a server that never reached a host.
	if server, listed := b.servers[id]; listed && server.Status != "ERROR" {
		return server, nil
	}
	return getServer(ctx, b.Region, id)
}

func (b *reading) volume(ctx context.Context, id string) (cinderVolume, error) {
	if b.many && b.volumes == nil {
		volumes, err := list[cinderVolume](ctx, b.Region, infra.Storage, "volumes/detail", "volumes", nil)
		if err != nil {
			return cinderVolume{}, listFailed(err)
		}
		b.volumes = indexBy(volumes, func(v cinderVolume) string { return v.ID })
	}
	if volume, listed := b.volumes[id]; listed {
		return volume, nil
	}
	return getVolume(ctx, b.Region, id)
}

// listFailed keeps a 404 for a whole list from being taken as one for an object.
func listFailed(err error) error {
	if is(err, NotFound) {
		return reclassify(err, Unavailable)
	}
	return err
}

func indexBy[T any](items []T, id func(T) string) map[string]T {
	index := make(map[string]T, len(items))
	for _, item := range items {
		index[id(item)] = item
	}
	return index
}
