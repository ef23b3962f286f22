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
		seen, err := callKeypair(ctx, r, http.MethodGet, "os-keypairs/"+keypairName(o), nil)
		if is(err, NotFound) {
			return nil, nil
		}
		return []infra.Seen{seen}, err
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		body := fields{"name": keypairName(o), "public_key": paramsOf[infra.Keypair](o).PublicKey}
		return callKeypair(ctx, r, http.MethodPost, "os-keypairs", body)
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return gone, r.call(ctx, infra.Compute, http.MethodDelete, "os-keypairs/"+o.ID, nil, nil)
	},
}

func keypairName(o Object) string { return o.Name + "-" + o.Marker }

func callKeypair(ctx context.Context, r *Region, method, path string, body fields) (infra.Seen, error) {
	keypair, err := exchange[struct {
		Name string `json:"name"`
	}](ctx, r, infra.Compute, method, path, "keypair", body)
	return infra.Seen{ID: keypair.Name, Phase: infra.Ready}, err
}
