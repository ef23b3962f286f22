package models

import (
	"strings"
	"testing"

	"gorm.io/gorm"
)

func TestEachSealedColumnIsIndexedAndRefusesAnUpdateByName(t *testing.T) {
	store, err := Open(t.Context(), Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	db := store.Read(t.Context()).db
	for _, c := range sealedColumns {
		query := db.ToSQL(func(db *gorm.DB) *gorm.DB {
			return c.sealed(db).Where(c.keyID() + " = 'a'").Order(strings.Join(c.rowKey, ", ")).Find(&[]map[string]any{})
		})
		var plan []struct{ Detail string }
		if err := db.Raw("EXPLAIN QUERY PLAN " + query).Scan(&plan).Error; err != nil || len(plan) != 1 || !strings.Contains(plan[0].Detail, "_sealed_"+c.name) {
			t.Errorf("%s: %v (error %v)", query, plan, err)
		}
		err := store.Write(t.Context(), func(tx *Tx) error { return tx.db.Table(c.table).Where("true").Update(c.name, "hunter2").Error })
		if err == nil || !strings.Contains(err.Error(), "write it from its record") {
			t.Errorf("%s.%s: got %v", c.table, c.name, err)
		}
	}
}
