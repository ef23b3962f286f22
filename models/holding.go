package models

import (
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
)

// TaskHoldings reads all that the project has in one region. It runs only when an admin asks.
const TaskHoldings Task = "holdings"

// Holding is what the portal's project had in one region when it was last read.
type Holding struct {
	Cloud     string `gorm:"primaryKey"`
	Region    string `gorm:"primaryKey"`
	ProjectID string
	Held      infra.Holdings `gorm:"serializer:json"`
	// Problem is why the last reading, at TriedAt, failed. ReadAt is when the last one worked.
	Problem string
	ReadAt  *time.Time
	TriedAt *time.Time
	// Pending is set from when a reading is asked for until it ends.
	Pending bool
}

// Holdings returns one Holding for each known region of each cloud, which is empty if it was never read.
func (r Reader) Holdings(clouds Clouds) ([]*Holding, error) {
	stored, err := all[*Holding](r.db)
	var holdings []*Holding
	for _, cloud := range clouds {
		for _, region := range cloud.Regions {
			holding := &Holding{Cloud: cloud.Name, Region: region.Name, ProjectID: cloud.ProjectID}
			if i := slices.IndexFunc(stored, holding.samePlace); i >= 0 {
				holding = stored[i]
			}
			holdings = append(holdings, holding)
		}
	}
	return holdings, err
}

func (h *Holding) samePlace(other *Holding) bool {
	return h.Cloud == other.Cloud && h.Region == other.Region && h.ProjectID == other.ProjectID
}

// WantHolding has a region read again.
func (tx *Tx) WantHolding(h *Holding) error {
	h.Pending = true
	tx.WantChore(ChoreKey{Task: TaskHoldings, Cloud: h.Cloud, Region: h.Region}, tx.Now)
	return tx.upsertHolding(h, "pending")
}

// RecordHolding stores what a region holds or, if there is a problem, keeps what it held before.
func (tx *Tx) RecordHolding(h *Holding) error {
	h.Pending, h.TriedAt = false, &tx.Now
	tx.tellOfCloud(h.Cloud, "what the project holds in "+h.Region, h.Problem)
	if h.Problem != "" {
		return tx.upsertHolding(h, "pending", "tried_at", "problem")
	}
	h.ReadAt = &tx.Now
	return tx.upsertHolding(h, "pending", "tried_at", "problem", "read_at", "held")
}

func (tx *Tx) upsertHolding(h *Holding, columns ...string) error {
	// What another project held says nothing of this one.
	if err := tx.db.Where("cloud = ? AND project_id <> ?", h.Cloud, h.ProjectID).Delete(&Holding{}).Error; err != nil {
		return err
	}
	return tx.db.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "cloud"}, {Name: "region"}}, DoUpdates: clause.AssignmentColumns(columns),
	}).Create(h).Error
}

// ResourcesImporting returns the resources of all teams that name any of these cloud IDs as their import.
func (r Reader) ResourcesImporting(cloudIDs []string) ([]*Resource, error) {
	return among[*Resource](r.db.Where("removed_at IS NULL"), "import IN ?", cloudIDs)
}
