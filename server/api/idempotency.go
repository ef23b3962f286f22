package api

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const idempotencyHeader = "Idempotency-Key"

func idempotencyOf(ctx huma.Context, body []byte) (models.Idempotency, error) {
	key := ctx.Header(idempotencyHeader)
	if key == "" {
		return models.Idempotency{}, nil
	}
	if err := spec.CheckText(key, 255); err != nil {
		return models.Idempotency{}, models.Invalid(idempotencyHeader, "%v", err)
	}
	address := ctx.URL()
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %s\n%s", ctx.Method(), address.Path, address.Query().Encode(), body))
	return models.Idempotency{Key: key, Digest: hex.EncodeToString(digest[:])}, nil
}

// once commits a change that is not a request, unless the call is a repeat: that gets what the first
// one returned. What change returns is stored for this, so it must hold no secret.
func once[V any](ctx context.Context, store *models.Store, c *call, change func(*models.Tx) (V, error)) (view V, err error) {
	write := store.Write
	if c.team != nil {
		write = func(ctx context.Context, change func(*models.Tx) error) error {
			return store.WriteTeam(ctx, c.team.ID, change)
		}
	}
	// Once begun it runs to its end: a cancelled transaction costs its connection.
	err = write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		first, _, err := tx.Once(c.actor, c.idempotency, func() (string, error) {
			made, err := change(tx)
			if err != nil {
				return "", err
			}
			encoded, err := json.Marshal(made)
			return string(encoded), err
		})
		if err != nil {
			return err
		}
		return json.Unmarshal([]byte(first), &view)
	})
	return view, err
}

// removeOnce is once for a change that answers 204.
func removeOnce(ctx context.Context, store *models.Store, c *call, remove func(*models.Tx) error) (*struct{}, error) {
	return once(ctx, store, c, func(tx *models.Tx) (*struct{}, error) { return nil, remove(tx) })
}
