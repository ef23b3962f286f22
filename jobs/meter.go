package jobs

import (
	"errors"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// meter records a change in what the resource has in the cloud.
func (p *pass) meter(s *scene) (err error) {
	use := kinds.Metered(s.resource, s.own, func() *infra.Inventory {
		var clouds models.Clouds
		if clouds, err = p.tx.Clouds(); clouds.Named(s.resource.Cloud) == nil {
			return nil
		}
		return clouds.Named(s.resource.Cloud).Inventory(s.resource.Region)
	})
	return errors.Join(err, p.tx.Meter(s.resource, use))
}
