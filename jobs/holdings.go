package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// readHoldings stores what the project has in a region. It plans no next round, even after a
// failure: only someone who is looking has a use for one.
func (e *Engine) readHoldings(ctx context.Context, key models.ChoreKey) (time.Duration, error) {
	clouds, err := e.store.Read(ctx).Clouds()
	cloud := clouds.Named(key.Cloud)
	if err != nil || cloud == nil {
		return 0, err
	}
	holding := &models.Holding{Cloud: key.Cloud, Region: key.Region, ProjectID: cloud.ProjectID}
	inventory := cloud.Inventory(key.Region)
	// Just after the first start, the surveys that this stands on may still be running.
	for _, region := range cloud.Regions {
		for _, offering := range region.Offerings {
			if region.Name == key.Region && offering.ReadAt == nil && offering.Problem == "" {
				return shortestPause, nil
			}
		}
	}
	var held *infra.Holdings
	region, err := e.region(ctx, key.Cloud, key.Region, "")
	if err == nil {
		held, err = region.Holdings(ctx, inventory)
	}
	if err != nil {
		holding.Problem = openstack.Classify(err).Error()
	} else {
		holding.Held = *held
	}
	return 0, e.store.Write(ctx, func(tx *models.Tx) error { return tx.RecordHolding(holding) })
}
