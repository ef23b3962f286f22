package models

import (
	"errors"
	"fmt"
	"reflect"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/slipway-portal/slipway/models/keyring"
)

// sealing is a serializer that seals some values.
type sealing interface {
	seals(row reflect.Value, held any) bool
}

// registerSealing has each write of a secret find its key first. A serializer cannot: it runs while
// the connection is busy with its own statement.
func registerSealing(db *gorm.DB) error {
	prepare := func(db *gorm.DB) {
		if db.Error == nil {
			_ = db.AddError(prepareSealing(db)) // it returns what it was given
		}
	}
	return errors.Join(
		db.Callback().Create().Before("gorm:create").Register("seal", prepare),
		db.Callback().Update().Before("gorm:update").Register("seal", prepare))
}

func prepareSealing(db *gorm.DB) error {
	statement := db.Statement
	if columns, ok := statement.Dest.(map[string]any); ok {
		return refuseUnsealed(statement, columns)
	}
	s := sealerOf(statement.Context)
	if s == nil || s.primary != nil || statement.Schema == nil {
		return nil
	}
	for _, field := range statement.Schema.Fields {
		if serializer, ok := field.Serializer.(sealing); ok && anySealed(statement, field, serializer, reflect.ValueOf(statement.Dest)) {
			_, err := s.primaryKey(db.Session(&gorm.Session{NewDB: true}))
			return err
		}
	}
	return nil
}

// refuseUnsealed stops an update by column name, which GORM sends past the serializers.
func refuseUnsealed(statement *gorm.Statement, columns map[string]any) error {
	for name, value := range columns {
		name = statement.NamingStrategy.ColumnName("", name)
		if isSealedColumn(statement.Table, name) && value != nil && !reflect.ValueOf(value).IsZero() {
			return fmt.Errorf("%s.%s may hold a secret: write it from its record", statement.Table, name)
		}
	}
	return nil
}

func anySealed(statement *gorm.Statement, field *schema.Field, serializer sealing, rows reflect.Value) bool {
	if rows = reflect.Indirect(rows); rows.Kind() != reflect.Slice {
		return rows.Type() == statement.Schema.ModelType && serializer.seals(rows, field.ReflectValueOf(statement.Context, rows).Interface())
	}
	for i := range rows.Len() {
		if anySealed(statement, field, serializer, rows.Index(i)) {
			return true
		}
	}
	return false
}

// primaryKey returns the key to seal with, which stays the primary until the transaction ends. So
// once a rotation has committed, nobody writes with the old one.
func (s *sealer) primaryKey(db *gorm.DB) (key *keyring.Key, err error) {
	if s.primary != nil {
		return s.primary, nil
	}
	if s.store.Postgres() {
		if err := db.Exec("SELECT pg_advisory_xact_lock_shared(?)", ringLock).Error; err != nil {
			return nil, err
		}
	}
	var id string
	if err := db.Raw("SELECT id FROM ring_keys WHERE role = 'primary'").Scan(&id).Error; err != nil {
		return nil, err
	}
	if id == "" {
		return nil, errNoRingYet
	}
	s.primary, err = s.store.ring.Key(id)
	return s.primary, err
}
