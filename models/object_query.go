package models

import "github.com/slipway-portal/slipway/models/infra"

// AddObjects stores new objects and their markers.
func (tx *Tx) AddObjects(objects []*Object) error {
	for _, object := range objects {
		object.Marker = infra.Marker(tx.store.installation, object.ID)
	}
	return insert(tx, objects)
}

// SaveObject stores a changed object.
func (tx *Tx) SaveObject(object *Object) error {
	object.Version++
	if err := tx.settleVLAN(object); err != nil {
		return err
	}
	return tx.db.Select("*").Omit("id", "team_id", "resource_id").Updates(object).Error
}

// Object returns an object by its row's ID.
func (r Reader) Object(id string) (*Object, error) {
	return one[Object](r.db.Where("id = ?", id), Errorf(CodeNotFound, "There is no such object."))
}

// ObjectsByID returns objects by their rows' IDs.
func (r Reader) ObjectsByID(ids []string) ([]*Object, error) {
	return among[*Object](r.db, "id IN ?", ids)
}

// Objects returns the objects of resources, oldest first, without tombstones.
func (r Reader) Objects(resourceIDs ...string) ([]*Object, error) {
	return among[*Object](r.db.Where("state <> ?", ObjectGone).Order("id"), "resource_id IN ?", resourceIDs)
}

// ActiveObjects returns a resource's objects, oldest first, with the tombstones that have work left.
func (r Reader) ActiveObjects(resourceID string) ([]*Object, error) {
	return all[*Object](r.db.Order("id").
		Where("resource_id = ? AND (state <> ? OR look_at IS NOT NULL OR job_id IS NOT NULL OR due_at IS NOT NULL)", resourceID, ObjectGone))
}

// Recorded reports whether any object that is not a tombstone has this type and cloud ID.
func (r Reader) Recorded(objectType infra.Type, cloudID string) (bool, error) {
	var count int64
	err := r.db.Model(&Object{}).Where("cloud_id = ? AND type = ? AND state <> ?", cloudID, objectType, ObjectGone).Count(&count).Error
	return count > 0, err
}

// ObjectsByCloudID returns the rows, tombstones too, that have any of these cloud IDs.
func (r Reader) ObjectsByCloudID(cloudIDs []string) ([]*Object, error) {
	return among[*Object](r.db.Order("id"), "cloud_id IN ?", cloudIDs)
}

// TypesMade returns, with only their Cloud, Region and Type set, the sorts of object that resources have ever had in the portal's project.
func (r Reader) TypesMade(resourceIDs []string) ([]Object, error) {
	return among[Object](r.db.Distinct("cloud", "region", "type").Where("project_id <> '' AND home_id = ''"), "resource_id IN ?", resourceIDs)
}
