package models

import "gorm.io/gorm/clause"

// Blueprint is a version of a blueprint that an environment has been made from. It is kept, so that
// the environment outlives any change to the file.
type Blueprint struct {
	Name    string `gorm:"primaryKey"`
	Version string `gorm:"primaryKey"`
	// Source is the file. It may hold user data, and so is sealed.
	Source string `gorm:"serializer:secret"`
}

// Formula is how one of an environment's outputs is put together.
type Formula []Term

// Term is a fixed text or, if Part is set, an output of that part.
type Term struct {
	Text   string `json:"text,omitempty"`
	Part   string `json:"part,omitempty"`
	Output string `json:"output,omitempty"`
}

// Blueprint returns a version that has been kept.
func (r Reader) Blueprint(name, version string) (*Blueprint, error) {
	return one[Blueprint](r.db.Where("name = ? AND version = ?", name, version),
		Errorf(CodeNotFound, "The portal has no version %s of the blueprint %s.", version, name))
}

// KeepBlueprint stores a version, unless it has been stored.
func (tx *Tx) KeepBlueprint(blueprint *Blueprint) error {
	return tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(blueprint).Error
}
