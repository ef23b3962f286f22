package models_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/keyring"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

const (
	storedSecret = "hunter2"
	// sealedPerServer is its spec, a change's two, its params, secret and hash, and the receipt's digest.
	sealedPerServer = 7
)

type sealedServer struct {
	resource *models.Resource
	request  *models.Request
	object   *models.Object
}

// addSealedServer writes the secret to every column that can hold one.
func addSealedServer(tx *models.Tx, team *models.Team, secret string) (sealedServer, error) {
	id, wanted, params := models.NewID(), &spec.Server{UserData: secret}, &infra.Server{UserData: secret}
	s := sealedServer{
		&models.Resource{ID: id, TeamID: team.ID, Name: id, Kind: spec.KindServer, Spec: wanted},
		&models.Request{ID: id, TeamID: team.ID, StatusKey: id, Changes: []*models.Change{{RequestID: id, Proposed: wanted, Previous: wanted}}},
		&models.Object{ID: id, TeamID: team.ID, ResourceID: id, Params: params, Secret: infra.Secret(secret), Applied: spec.Hash(params)},
	}
	_, _, err := tx.Once(models.System, models.Idempotency{Key: id, Digest: "of " + secret}, func() (string, error) {
		return id, errors.Join(tx.AddResources([]*models.Resource{s.resource}), tx.AddRequest(s.request, nil), tx.AddObjects([]*models.Object{s.object}))
	})
	return s, err
}

func storeSealedServer(t *testing.T, store storetest.Store, team *models.Team, secret string) (s sealedServer) {
	t.Helper()
	store.MustWrite(t, func(tx *models.Tx) (err error) {
		s, err = addSealedServer(tx, team, secret)
		return err
	})
	return s
}

func (s sealedServer) mustRead(t *testing.T, store *models.Store, secret string) {
	t.Helper()
	if err := store.Write(t.Context(), func(tx *models.Tx) error {
		resource, err1 := store.Read(t.Context()).Resource(s.resource.TeamID, s.resource.Name)
		object, err2 := tx.Object(s.object.ID)
		changes, err3 := tx.ChangesWithSpecs(s.request.ID)
		_, _, err4 := tx.Once(models.System, models.Idempotency{Key: s.request.ID, Digest: "of " + secret}, nil)
		if err := errors.Join(err1, err2, err3, err4); err != nil {
			return err
		}
		for i, got := range []string{
			resource.Spec.(*spec.Server).UserData, changes[0].Proposed.(*spec.Server).UserData, changes[0].Previous.(*spec.Server).UserData,
			object.Params.(*infra.Server).UserData, object.Secret.Reveal(),
		} {
			if got != secret || object.Applied != s.object.Applied {
				t.Errorf("value %d is %q, and the hash %q", i, got, object.Applied)
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func dumpSealable(t *testing.T, store storetest.Store) (text string) {
	t.Helper()
	for _, table := range []string{"resources", "changes", "objects", "receipts", "events"} {
		text += store.Dump(t, table)
	}
	return text
}

func TestSecretsAndTheirDigestsAreSealedAndNothingElseIs(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		storeSealedServer(t, store, team, "").mustRead(t, store.Store, "")
		s := storeSealedServer(t, store, team, storedSecret)
		for range 2 {
			s.mustRead(t, store.Store, storedSecret)
			text := dumpSealable(t, store)
			if strings.Contains(text, storedSecret) || strings.Contains(text, s.object.Applied) || strings.Count(text, keyring.Prefix) != sealedPerServer {
				t.Fatalf("the rows hold:\n%s", text)
			}
			store.MustWrite(t, func(tx *models.Tx) error { return tx.SaveResource(s.resource) })
			store.MustWrite(t, func(tx *models.Tx) error { return tx.SaveObject(s.object) })
		}
	})
}

func TestSealedTextOpensOnlyInItsOwnCell(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		other := storeSealedServer(t, store, team, storedSecret)
		for value, want := range map[string]string{
			"(SELECT secret FROM objects WHERE id = '" + other.object.ID + "')": "copied from another row",
			"params":                "copied from another row",
			"substr(secret, 1, 30)": "altered",
			"'sealed:../../x:AAAA'": "altered",
			"'chosen'":              "not sealed",
		} {
			s := storeSealedServer(t, store, team, storedSecret)
			if _, err := store.Pool().ExecContext(t.Context(), "UPDATE objects SET secret = "+value+" WHERE id = $1", s.object.ID); err != nil {
				t.Fatal(err)
			}
			if _, err := store.Read(t.Context()).Object(s.object.ID); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", value, err, want)
			}
		}
	})
}
