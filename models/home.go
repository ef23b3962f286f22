package models

import (
	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
)

// Home is an identity's project, as its rows tell of it.
type Home struct {
	Project *Object
	// User is who Slipway works as in the project, or last did. It is nil if there has been none.
	User *Object
	// Open is whether the rows say that the user can sign in.
	Open bool
	// Grants are the IDs of the user's roles there.
	Grants []string
}

// Home returns the project that has this row, even if it is gone.
func (r Reader) Home(id string) (*Home, error) {
	project, err := r.Object(id)
	if err != nil {
		return nil, err
	}
	types := []infra.Type{new(infra.User).Type(), new(infra.Grant).Type()}
	rows, err := all[*Object](r.db.Where("resource_id = ? AND type IN ?", project.ResourceID, types).Order("id"))
	home := &Home{Project: project}
	for _, row := range rows {
		switch row.Params.(type) {
		case *infra.User:
			if row.CloudID != "" {
				home.User = row
			}
		case *infra.Grant:
			if row.Serves() {
				home.Grants = append(home.Grants, row.CloudID)
			}
		}
	}
	home.Open = project.Serves() && len(home.Grants) > 0 && home.User != nil && home.User.Serves()
	return home, err
}

// inHome keeps the objects of one project, in words that let the partial index serve.
func inHome(id string) func(*gorm.DB) *gorm.DB {
	return func(db *gorm.DB) *gorm.DB {
		if id == "" {
			return db.Where("home_id = ''")
		}
		return db.Where("home_id = ? AND home_id <> ''", id)
	}
}

// WantHomeSweeps follows a sweep of the portal's project with one of each identity's project that
// has ever had objects of these types. One that is being deleted is left out: Neutron would answer a
// list by making its default group again.
func (tx *Tx) WantHomeSweeps(sweep ChoreKey, types []infra.Type) error {
	open := tx.db.Model(&Object{}).Select("home_id").
		Where("home_id <> '' AND type = ? AND state NOT IN ?", new(infra.ProjectAccess).Type(), []ObjectState{ObjectPending, ObjectGone})
	var homes []string
	if err := tx.db.Model(&Object{}).Distinct().Where("home_id <> '' AND home_id IN (?)", open).
		Where("cloud = ? AND region = ? AND type IN ?", sweep.Cloud, sweep.Region, types).Pluck("home_id", &homes).Error; err != nil {
		return err
	}
	for _, sweep.HomeID = range homes {
		tx.WantChore(sweep, tx.Now)
	}
	return tx.db.Where("cloud = ? AND region = ? AND service = ?", sweep.Cloud, sweep.Region, sweep.Service).
		Where("home_id <> '' AND home_id NOT IN (?)", open).Delete(&Orphan{}).Error
}
