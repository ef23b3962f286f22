package server

import (
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models"
)

const (
	// The most that a first start waits for the catalogs.
	firstReadingTime = 5 * time.Second
	// Another replica may be the one that reads them.
	firstReadingPoll = 200 * time.Millisecond
)

// connectClouds records the configured clouds, and has them read. It calls none of them.
func connectClouds(
	ctx context.Context, store *models.Store, configs []cloudconfig.Config, callTimeout time.Duration, simulated bool,
) ([]*openstack.Cloud, error) {
	var clouds []*openstack.Cloud
	var records []*models.Cloud
	for _, config := range configs {
		cloud, err := openstack.NewCloud(config, callTimeout)
		if err != nil {
			return nil, err
		}
		clouds, records = append(clouds, cloud), append(records, &models.Cloud{Name: config.Name, Simulated: simulated})
	}
	return clouds, store.Write(ctx, func(tx *models.Tx) error { return tx.ConfigureClouds(records) })
}

// awaitFirstReading gives a cloud that has never been read a moment to answer, so that the first
// page has its images and the first request has its names checked. One that fails is not waited for.
func awaitFirstReading(ctx context.Context, store *models.Store) {
	ctx, cancel := context.WithTimeout(ctx, firstReadingTime)
	defer cancel()
	for {
		committed := store.Committed()
		if clouds, err := store.Read(ctx).Clouds(); err != nil || !slices.ContainsFunc(clouds, beingRead) {
			return
		}
		select {
		case <-committed:
		case <-time.After(firstReadingPoll):
		case <-ctx.Done():
			return
		}
	}
}

func beingRead(cloud *models.Cloud) bool {
	for _, region := range cloud.Regions {
		for _, offering := range region.Offerings {
			if offering.ReadAt == nil && offering.Problem == "" {
				return true
			}
		}
	}
	return cloud.Regions == nil && cloud.Problem == ""
}
