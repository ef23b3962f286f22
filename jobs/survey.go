package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Quota is read again soon after a request's last resource has come to rest, so that one reading serves
// many. Before that a survey is put off, as it would compete with the request for the cloud.
const quotaDelay, quotaDelayMidway = 5 * time.Second, 30 * time.Second

func (p *pass) wantQuotaRead(rested *models.Resource) error {
	ids, err := p.tx.ResourcesIfAllRest(rested.LastRequestID)
	if err != nil {
		return err
	}
	delay := quotaDelay
	if len(ids) == 0 {
		delay = quotaDelayMidway
	}
	types, err := p.tx.TypesMade(append(ids, rested.ID))
	for _, made := range types {
		key := models.ChoreKey{Task: models.TaskSurvey, Cloud: made.Cloud, Region: made.Region, Service: openstack.ServiceOf(made.Type)}
		p.tx.WantChore(key, p.tx.Now.Add(delay))
	}
	return err
}

func (e *Engine) signIn(ctx context.Context, key models.ChoreKey) (time.Duration, error) {
	clouds, err := e.store.Read(ctx).Clouds()
	record, cloud := clouds.Named(key.Cloud), e.clouds[key.Cloud]
	if err != nil || record == nil || cloud == nil {
		return 0, err
	}
	pause := refreshInterval
	login, err := cloud.Login(ctx)
	if err != nil {
		if record.Problem == "" && ctx.Err() == nil {
			e.options.Log.Warn("cannot sign in to the cloud; `slipway check` tells more", "cloud", key.Cloud, "error", err)
		}
		record.Problem, pause = openstack.Classify(err).Error(), refreshRetry
	} else {
		record.ProjectID, record.ProjectName, record.RegionNames, record.Problem = login.ProjectID, login.ProjectName, login.Regions, ""
		// Roles that cannot be read just now are as they were, or else taken on trust.
		roles, err := cloud.Roles(ctx)
		if record.Admin = !errors.Is(err, openstack.ErrNoAdmin); err == nil || !record.Admin {
			record.RoleNames = roles
		}
		if err == nil {
			if types, err := cloud.ServiceTypes(ctx, e.store.Installation()); err == nil {
				record.ServiceTypes = types
			}
		}
	}
	return pause, e.store.Write(ctx, func(tx *models.Tx) error { return tx.RecordSignIn(record, login.Services, e.options.SweepInterval) })
}

func (e *Engine) survey(ctx context.Context, key models.ChoreKey) (pause time.Duration, err error) {
	clouds, err := e.store.Read(ctx).Clouds()
	record := clouds.Named(key.Cloud)
	if err != nil || record == nil || key.Service == infra.Identity || !record.Offers(key.Region, key.Service) {
		return 0, err
	}
	spent, err := e.store.Read(ctx).SpentReservations(key, record)
	if err != nil {
		return 0, err
	}
	var inventory infra.Inventory
	var problem string
	region, err := e.region(ctx, key.Cloud, key.Region, "")
	if err == nil {
		err = region.Inventory(ctx, key.Service, &inventory)
	}
	if err != nil {
		problem, pause, spent = openstack.Classify(err).Error(), refreshRetry, nil
	}
	return pause, e.store.Write(ctx, func(tx *models.Tx) error {
		if err := tx.RecordSurvey(key, &inventory, problem); err != nil {
			return err
		}
		return errors.Join(tx.DropReservations(spent), tx.WantLineMoved())
	})
}
