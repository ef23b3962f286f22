package models_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestTheLoserOfADeadlockIsToldToRepeatAndThePortalStaysReady(t *testing.T) {
	store := storetest.Postgres(t)
	err := store.Write(t.Context(), func(tx *models.Tx) error {
		_, err := tx.SQL().ExecContext(t.Context(), "DO 'BEGIN RAISE deadlock_detected; END'")
		return err
	})
	if told := models.Public(err); told == nil || told.Code != models.CodeUnavailable || store.Outage() != nil {
		t.Errorf("%v was told as %v, and left the outage %v", err, told, store.Outage())
	}
}
