package openstack

import (
	"context"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-portal/slipway/models/infra"
)

// Directions have no marker: they are ours as the link between our server and what it uses. Their
// ID is the path of one of their keys.
var directionsDriver = driver{
	service: infra.Compute,
	watcher: infra.Compute,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		d := directionsOf(o)
		if d.server == "" {
			return nil, nil // a tombstone's, whose server has gone too
		}
		server, err := getServer(ctx, r, d.server)
		if is(err, NotFound) || err == nil && len(d.among(server)) == 0 {
			return nil, nil
		}
		return []infra.Seen{d.seenOn(server)}, err
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		seen, err := writeDirections(ctx, r, o)
		seen.Phase = infra.Busy // until a read shows that no other process has written over them
		return seen, err
	},
	update: writeDirections,
	delete: eraseDirections,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		d, err := directionsOf(o), b.listServers(ctx)
		server, listed := b.servers[d.server]
		if err == nil && !listed {
			server, err = getServer(ctx, b.Region, d.server)
		}
		return d.seenOn(server), err
	},
}

type directions struct {
	server, prefix string
	items          map[string]string
}

func directionsOf(o Object) directions {
	p := paramsOf[infra.Directions](o)
	name, kind, _ := strings.Cut(string(p.To), "/")
	address := infra.BucketAddress(o.Peers[p.To])
	if kind == "database" {
		address = infra.DatabaseAddress(o.Peers[p.To])
	}
	d := directions{server: o.Peers[p.Server].ID, prefix: "uses." + name + "."}
	d.items = map[string]string{d.prefix + "kind": kind}
	for key, value := range address {
		d.items[d.prefix+key] = value
	}
	return d
}

func (d directions) id() string { return d.server + "/metadata/" + d.prefix + "kind" }

// among returns those of the keys that the server has.
func (d directions) among(server novaServer) (keys []string) {
	for key := range d.items {
		if _, has := server.Metadata[key]; has {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (d directions) seenOn(server novaServer) infra.Seen {
	if server.Status == "DELETED" {
		return gone
	}
	seen := infra.Seen{ID: d.id(), Phase: infra.Ready}
	for key, value := range d.items {
		seen.Differs = seen.Differs || server.Metadata[key] != value
	}
	return seen
}

// Nova merges by reading all of a server's metadata and writing it back, so of two changes at once
// one may be lost. Those of one process take turns.
var metadataTurns [64]sync.Mutex

func (d directions) takeTurn() (done func()) {
	turn := &metadataTurns[crc32.ChecksumIEEE([]byte(d.server))%uint32(len(metadataTurns))]
	turn.Lock()
	return turn.Unlock
}

func writeDirections(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	d := directionsOf(o)
	defer d.takeTurn()()
	err := r.call(ctx, infra.Compute, http.MethodPost, "servers/"+d.server+"/metadata", fields{"metadata": d.items}, nil)
	return infra.Seen{ID: d.id(), Phase: infra.Ready}, err
}

func eraseDirections(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	d := directionsOf(o)
	defer d.takeTurn()()
	server, err := getServer(ctx, r, d.server)
	for _, key := range d.among(server) {
		if err := r.call(ctx, infra.Compute, http.MethodDelete, "servers/"+d.server+"/metadata/"+key, nil, nil); err != nil && !is(err, NotFound) {
			return gone, err
		}
	}
	return gone, unsent(err)
}
