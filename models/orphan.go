package models

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Orphan is something in a cloud that bears this installation's marker, and that no row stands for.
// It is never deleted unless an admin asks.
type Orphan struct {
	ID      string
	Cloud   string
	Region  string
	Service infra.Service
	HomeID  string
	Type    infra.Type
	CloudID string
	Name    string
	Marker  string
	FoundAt time.Time
	// DoomedBy is the admin who has asked for its removal, and Problem is why that has not worked yet.
	DoomedBy string
	Problem  string
}

// Title names the orphan in a sentence.
func (o *Orphan) Title() string {
	return strings.Join(strings.Fields(fmt.Sprintf("the orphaned %s %s (%s)", strings.ReplaceAll(string(o.Type), "_", " "), o.Name, o.CloudID)), " ")
}

// Orphans lists the orphans of all clouds, oldest first. Only admins may.
func (r Reader) Orphans(actor Actor, paging Paging) (Page[*Orphan], error) {
	if err := actor.MustBeAdmin(); err != nil {
		return Page[*Orphan]{}, err
	}
	return paged(r.db.Where("cloud IN (SELECT name FROM clouds)"), paging, "id", false, func(o *Orphan) string { return o.ID })
}

// RemoveOrphan has the next sweep, which it starts, delete an orphan. Only admins may.
func (tx *Tx) RemoveOrphan(actor Actor, id string) (*Orphan, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	orphan, err := one[Orphan](tx.db.Where("id = ?", id), Errorf(CodeNotFound, "There is no such orphan. It may have been removed."))
	if err != nil || orphan.DoomedBy != "" {
		return orphan, err
	}
	tx.Emit(Event{Type: "orphan.doomed", Actor: actor.Name, Message: "Asked for the removal of " + orphan.Title()})
	tx.WantChore(ChoreKey{Task: TaskSweep, Cloud: orphan.Cloud, Region: orphan.Region, Service: orphan.Service, HomeID: orphan.HomeID}, tx.Now)
	return orphan, tx.db.Model(orphan).Update("doomed_by", actor.Name).Error
}

// WantSweeps has every service of every cloud swept now.
func (tx *Tx) WantSweeps() error {
	clouds, err := tx.Clouds()
	for _, cloud := range clouds {
		tx.WantChore(cloud.keystoneSweep(), tx.Now)
		for _, region := range cloud.Regions {
			for _, service := range region.Inventory.Services {
				tx.WantChore(ChoreKey{Task: TaskSweep, Cloud: cloud.Name, Region: region.Name, Service: service}, tx.Now)
			}
		}
	}
	return err
}

// RecordOrphans makes these the orphans of one service in one project, and returns those that are to be removed.
func (tx *Tx) RecordOrphans(key ChoreKey, found []infra.Marked) (doomed []*Orphan, err error) {
	stored, err := all[*Orphan](tx.db.Order("id").
		Where("cloud = ? AND region = ? AND service = ? AND home_id = ?", key.Cloud, key.Region, key.Service, key.HomeID))
	if err != nil {
		return nil, err
	}
	found = slices.Clone(found)
	for _, orphan := range stored {
		if i := slices.IndexFunc(found, func(m infra.Marked) bool { return m.Type == orphan.Type && m.ID == orphan.CloudID }); i >= 0 {
			if found = slices.Delete(found, i, i+1); orphan.DoomedBy != "" {
				doomed = append(doomed, orphan)
			}
			continue
		}
		tx.Emit(Event{Type: "orphan.gone", Message: "No longer found: " + orphan.Title()})
		if err := tx.db.Delete(orphan).Error; err != nil {
			return nil, err
		}
	}
	added := make([]*Orphan, len(found))
	for i, m := range found {
		added[i] = &Orphan{
			ID: NewID(), Cloud: key.Cloud, Region: key.Region, Service: key.Service, HomeID: key.HomeID,
			Type: m.Type, CloudID: m.ID, Name: m.Name, Marker: m.Marker, FoundAt: tx.Now,
		}
		tx.Emit(Event{Type: "orphan.found", Message: "Found " + added[i].Title()})
	}
	return doomed, insert(tx, added)
}

// NoteOrphanProblem records why an orphan's removal has not worked, or that it has.
func (tx *Tx) NoteOrphanProblem(orphan *Orphan, problem string) error {
	if problem != "" {
		tx.Emit(Event{Type: "orphan.blocked", Message: "Cannot remove " + orphan.Title() + " yet: " + problem})
	}
	return tx.db.Model(orphan).Update("problem", problem).Error
}

// SweepNow has all clouds searched for orphans and drift, and records who asked. Only admins may.
func (tx *Tx) SweepNow(actor Actor) error {
	if err := actor.MustBeAdmin(); err != nil {
		return err
	}
	tx.Emit(Event{Type: "sweep.requested", Actor: actor.Name, Message: "Asked for a sweep of all clouds"})
	return tx.WantSweeps()
}

// OrphansByID returns those of the orphans that are still there. The caller authorizes.
func (r Reader) OrphansByID(ids []string) ([]*Orphan, error) {
	return among[*Orphan](r.db.Order("id"), "id IN ?", ids)
}
