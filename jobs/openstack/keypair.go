package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// A key pair has nothing but a name, which is its ID and so holds its marker.
var keypairDriver = driver{
	service: infra.Compute,
	unique:  true,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		seen, err := callKeypair(ctx, r, http.MethodGet, "os-keypairs/"+o.markedName()+r.ofUser(), nil)
		if is(err, NotFound) {
			return nil, nil
		}
		return []infra.Seen{seen}, err
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		body := fields{"name": o.markedName(), "public_key": paramsOf[infra.Keypair](o).PublicKey}
		return callKeypair(ctx, r, http.MethodPost, "os-keypairs", body)
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return gone, r.call(ctx, infra.Compute, http.MethodDelete, "os-keypairs/"+o.ID+r.ofUser(), nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		if _, listed := b.keypairs[o.ID]; listed {
			return infra.Seen{ID: o.ID, Phase: infra.Ready}, nil
		}
		return callKeypair(ctx, b.Region, http.MethodGet, "os-keypairs/"+o.ID+b.ofUser(), nil)
	},
	marked: markedKeypairs,
	adopt:  adoptKeypair,
}

func callKeypair(ctx context.Context, r *Region, method, path string, body fields) (infra.Seen, error) {
	keypair, err := exchange[struct {
		Name string `json:"name"`
	}](ctx, r, infra.Compute, method, path, "keypair", body)
	return infra.Seen{ID: keypair.Name, Phase: infra.Ready}, err
}

func markedKeypairs(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	err = listOnce(b, &b.keypairs, func(name string) string { return name }, func() ([]string, error) { return listKeypairs(ctx, b.Region) })
	for id := range b.keypairs {
		if name, marker, ok := infra.CutMarker(id); ok {
			marked = append(marked, infra.Marked{ID: id, Name: name, Marker: marker})
		}
	}
	return marked, err
}

func listKeypairs(ctx context.Context, r *Region) (names []string, err error) {
	listed, err := list[struct{ Keypair struct{ Name string } }](ctx, r, infra.Compute, "os-keypairs"+r.ofUser(), "keypairs", nil)
	for _, item := range listed {
		names = append(names, item.Keypair.Name)
	}
	return names, err
}
