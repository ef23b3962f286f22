package models

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ConfigureClouds makes these the portal's clouds, in this order, and keeps what is known of them.
func (tx *Tx) ConfigureClouds(clouds []*Cloud) error {
	names := make([]string, len(clouds))
	for i, cloud := range clouds {
		names[i], cloud.Position, cloud.Version = cloud.Name, i, NewID()
		tx.WantChore(ChoreKey{Task: TaskSignIn, Cloud: cloud.Name}, tx.Now)
	}
	if err := tx.db.Where("name NOT IN ?", names).Delete(&Cloud{}).Error; err != nil {
		return err
	}
	return tx.db.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "name"}},
		DoUpdates: clause.AssignmentColumns([]string{"position", "simulated"}),
	}).Create(&clouds).Error
}

// RecordSignIn stores a cloud's project, regions and problem, and the services of each region,
// which it has surveyed now and swept within the interval.
func (tx *Tx) RecordSignIn(cloud *Cloud, services map[string][]infra.Service, sweepInterval time.Duration) error {
	if err := tx.reviseCloud(cloud.Name); err != nil {
		return err
	}
	was, err := one[Cloud](tx.db.Where("name = ?", cloud.Name), Errorf(CodeNotFound, "There is no such cloud."))
	if err != nil {
		return err
	}
	if was.ProjectID != "" && was.ProjectID != cloud.ProjectID {
		if err := tx.holdToProject(cloud, was); err != nil {
			return err
		}
	}
	if was.Problem != cloud.Problem || was.ProjectID != cloud.ProjectID {
		tx.tellOfCloud(cloud.Name, "Keystone", cloud.Problem)
	}
	if err := tx.db.Select("project_id", "project_name", "region_names", "admin", "role_names", "service_types", "problem").Updates(cloud).Error; err != nil || cloud.Problem != "" {
		return err
	}
	offerings, err := all[*Offering](tx.db.Omit("inventory").Where("cloud = ?", cloud.Name))
	if err != nil {
		return err
	}
	for _, offering := range offerings {
		if was.ProjectID != cloud.ProjectID || !slices.Contains(services[offering.Region], offering.Service) {
			if err := tx.db.Delete(offering).Error; err != nil {
				return err
			}
		}
	}
	for _, region := range cloud.RegionNames {
		for _, service := range services[region] {
			offering := &Offering{Cloud: cloud.Name, Region: region, Service: service}
			if err := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(offering).Error; err != nil {
				return err
			}
			tx.WantChore(ChoreKey{Task: TaskSurvey, Cloud: cloud.Name, Region: region, Service: service}, tx.Now)
			tx.WantChore(ChoreKey{Task: TaskSweep, Cloud: cloud.Name, Region: region, Service: service}, tx.Now.Add(sweepInterval))
		}
	}
	if cloud.Admin {
		tx.WantChore(cloud.keystoneSweep(), tx.Now.Add(sweepInterval))
	}
	return nil
}

// holdToProject turns a sign-in to another project into a problem, for as long as the old one holds
// any of our objects. From the new one they would all look deleted.
func (tx *Tx) holdToProject(cloud, was *Cloud) error {
	var count int64
	err := tx.db.Model(&Object{}).Where("cloud = ? AND project_id = ? AND state <> ?", cloud.Name, was.ProjectID, ObjectGone).Count(&count).Error
	if count > 0 {
		cloud.Problem = fmt.Sprintf("the credentials now lead to the project %s (%s), and Slipway's objects are in %s (%s)",
			cloud.ProjectName, cloud.ProjectID, was.ProjectName, was.ProjectID)
		cloud.ProjectID, cloud.ProjectName, cloud.RegionNames = was.ProjectID, was.ProjectName, was.RegionNames
		cloud.Admin, cloud.RoleNames = was.Admin, was.RoleNames
	}
	return err
}

// RecordSurvey stores what a service offers or, if there is a problem, keeps what it offered before.
func (tx *Tx) RecordSurvey(key ChoreKey, inventory *infra.Inventory, problem string) error {
	if err := tx.reviseCloud(key.Cloud); err != nil {
		return err
	}
	offerings, err := all[*Offering](tx.db.Where(&Offering{Cloud: key.Cloud, Region: key.Region, Service: key.Service}))
	if err != nil || len(offerings) == 0 {
		return err
	}
	offering := offerings[0]
	changed := offering.Problem != problem
	if offering.Problem = problem; problem == "" {
		changed = changed || spec.Hash(offering.Inventory) != spec.Hash(inventory)
		offering.Inventory, offering.ReadAt = inventory, &tx.Now
	}
	if changed {
		tx.tellOfCloud(key.Cloud, key.Service.Product()+" in "+key.Region, problem)
	}
	return tx.db.Select("inventory", "problem", "read_at").Updates(offering).Error
}

// reviseCloud drops cached copies of the cloud. On PostgreSQL it also makes other refreshes wait.
func (tx *Tx) reviseCloud(name string) error {
	return tx.db.Model(&Cloud{Name: name}).Update("version", NewID()).Error
}

func (tx *Tx) tellOfCloud(name, service, problem string) {
	event := Event{Type: EventCloudChanged, State: "healthy", Message: name + ": read " + service}
	if problem != "" {
		event.State, event.Message = "failing", name+": cannot read "+service
	}
	tx.Emit(event)
}

// WantSurveys has each service of the cloud read again, once its last reading is this old.
func (tx *Tx) WantSurveys(cloud *Cloud, age time.Duration) {
	for _, region := range cloud.Regions {
		for _, offering := range region.Offerings {
			if offering.ReadAt != nil && offering.Problem == "" {
				tx.WantChore(ChoreKey{Task: TaskSurvey, Cloud: cloud.Name, Region: region.Name, Service: offering.Service}, offering.ReadAt.Add(age))
			}
		}
	}
}
