package models_test

import (
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestSavedSSHKeys(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const (
			laptop = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl laptop"
			bare   = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOP"
		)
		team := store.Team(t, "red")
		ann, bob := store.Member(t, team, "ann", models.Member), store.Member(t, team, "bob", models.Owner)
		save := func(name, text string) error {
			return store.Write(t.Context(), func(tx *models.Tx) error {
				_, err := tx.SaveSSHKeys(ann, ann.ID, name, text)
				return err
			})
		}
		listed := func(want ...string) []*models.SSHKey {
			t.Helper()
			keys, err := store.Read(t.Context()).SSHKeys(ann.ID)
			if err != nil || !slices.EqualFunc(keys, want, func(k *models.SSHKey, name string) bool { return k.Name == name }) {
				t.Fatalf("got %+v, %v; want %q", keys, err, want)
			}
			return keys
		}
		wantOutcome(t, "one name for two keys", save("both", laptop+"\n"+bare), models.CodeInvalid)
		wantOutcome(t, "a file", save("", laptop+"\n"+bare+"\n"+laptop), "")
		listed("ssh-ed25519", "laptop")
		wantOutcome(t, "a key that is saved already", save("desk", bare), "")
		used, _ := spec.ParseSSHKeys(laptop)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.UseSSHKey(ann.ID, used[0]) })
		id := listed("laptop", "desk")[0].ID

		err := store.Write(t.Context(), func(tx *models.Tx) error { return tx.DeleteSSHKey(bob, id) })
		wantOutcome(t, "deleting another's key", err, models.CodeNotFound)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.DeleteSSHKey(ann, id) })
		listed("desk")
	})
}
