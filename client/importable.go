package client

import (
	"context"
	"time"
)

// Importable returns, to admins, a definition for each thing that the team's project holds and
// Slipway does not manage. It waits while the portal reads the project.
func (t Team) Importable(ctx context.Context) ([]Definition, error) {
	for {
		asked := time.Now()
		found, header, err := fetch[struct{ Resources []Definition }](ctx, t.client, get("teams", t.name, "importable"))
		if err != nil {
			return nil, err
		}
		if retryAfter(header) == 0 {
			return found.Resources, nil
		}
		if err := pace(ctx, asked, retryAfter(header)); err != nil {
			return nil, err
		}
	}
}
