package models

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// TaskLoad reads the statistics of one project's load balancers, and scales the pools behind them.
const TaskLoad Task = "load"

const (
	// SampleInterval is the time between two readings of a pool's load.
	SampleInterval = 15 * time.Second
	// SampleGap is the longest time between two readings that leaves no gap.
	SampleGap = time.Minute
	// SampleLife is how long a reading is kept.
	SampleLife = time.Hour
)

// Sample is one reading of a pool's load, and what was made of it.
type Sample struct {
	ResourceID string    `gorm:"primaryKey"`
	TakenAt    time.Time `gorm:"primaryKey"`
	// Connections are the active ones, and Recommended is the size that they alone call for. Neither
	// means anything if there is a Problem, which says why statistics are missing.
	Connections, Recommended int
	Problem                  string
	// Replicas is the size that the pool was then to have, and Ready how many servers were.
	Replicas, Ready int
}

// Samples returns a pool's samples that are no older than `age`, oldest first.
func (r Reader) Samples(poolID string, age time.Duration) ([]Sample, error) {
	return all[Sample](r.db.Where("resource_id = ? AND taken_at >= ?", poolID, r.Time().Add(-age)).Order("taken_at"))
}

// AddSample stores a sample, and drops those of its pool that have had their time.
func (tx *Tx) AddSample(sample Sample) error {
	if err := tx.db.Where("resource_id = ? AND taken_at < ?", sample.ResourceID, tx.Now.Add(-SampleLife)).Delete(&Sample{}).Error; err != nil {
		return err
	}
	return tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&sample).Error
}

func (tx *Tx) dropSamples(gone *Resource) error {
	if gone.Kind != spec.KindPool {
		return nil
	}
	return tx.db.Where("resource_id = ?", gone.ID).Delete(&Sample{}).Error
}

// Autoscale returns how the resource's size follows its load, or nil if it does not.
func (r *Resource) Autoscale() *spec.Autoscale {
	if pool, ok := r.Spec.(*spec.Pool); ok && !r.Doomed {
		return pool.Autoscale
	}
	return nil
}

// balancers are those that can carry connections, in words that let the partial index serve.
func (r Reader) balancers() *gorm.DB {
	return r.db.Model(&Object{}).Where("type = 'load_balancer' AND state IN ('ready', 'updating')")
}

// BalancersOf returns the load balancers of the endpoints that target a pool.
func (r Reader) BalancersOf(poolID string) ([]*Object, error) {
	return all[*Object](r.balancers().Where("resource_id IN (SELECT resource_id FROM links WHERE target_id = ?)", poolID).Order("ref, id"))
}

// BalancedPools returns the pools that are behind a load balancer of the chore's project.
func (r Reader) BalancedPools(key ChoreKey) ([]*Resource, error) {
	endpoints := r.balancers().Select("resource_id").Where("cloud = ? AND region = ? AND home_id = ?", key.Cloud, key.Region, key.HomeID)
	return all[*Resource](r.db.Where("kind = ? AND id IN (SELECT target_id FROM links WHERE resource_id IN (?))", spec.KindPool, endpoints).Order("id"))
}

// WantLoad has the load of an autoscaled pool, or of those that an endpoint targets, read from now on.
func (tx *Tx) WantLoad(resource *Resource) (err error) {
	pools := []*Resource{resource}
	if resource.Kind == spec.KindEndpoint {
		if pools, err = tx.Targets(resource.ID); err != nil {
			return err
		}
	}
	for _, pool := range pools {
		if pool.Autoscale() == nil {
			continue
		}
		balancers, err := tx.BalancersOf(pool.ID)
		if err != nil {
			return err
		}
		for _, o := range balancers {
			// Not at once, which would hurry a chore that is running already.
			tx.WantChore(ChoreKey{Task: TaskLoad, Cloud: o.Cloud, Region: o.Region, Service: infra.Balancers, HomeID: o.HomeID}, tx.Now.Add(SampleInterval))
		}
	}
	return nil
}
