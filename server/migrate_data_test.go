package server

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestAnInstallationMovesWholeOrNotAtAll(t *testing.T) {
	ctx, must := t.Context(), func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store := storetest.SQLite(t)
	old, options := jobstest.On(t, store), store.Options
	options.URL = storetest.PostgresURL(t)
	old.Drain()
	old.Succeed(old.Apply(intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}))
	accepted := old.Apply(intake.Item{Name: "vm", Spec: &spec.Server{Flavor: "m1.tiny", Image: "debian-12", Network: "net", UserData: "a secret"}})
	old.WorkSome(2)
	lastSeq, err := old.Read(ctx).LastSeq()
	must(err)
	// The newest event is gone, and another holds what only SQLite can.
	_, err = old.Pool().ExecContext(ctx, "DELETE FROM events WHERE seq = $1; UPDATE events SET message = CAST(x'ff' AS TEXT) WHERE seq = 1", lastSeq)
	must(err)
	refused := func(options models.Options, want string) {
		t.Helper()
		if err := migrateData(ctx, options, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want a refusal with %q", err, want)
		}
	}
	refused(models.Options{Dir: options.Dir}, "give --database-url")
	refused(models.Options{Dir: t.TempDir(), URL: options.URL}, "no installation to move")
	refused(options, "a portal is running")
	must(old.Close())
	refused(options, "seq is 1, message has a NUL or is not UTF-8")

	// After a failure the old one still opens, and the target still counts as empty.
	source, err := models.Open(ctx, store.Options)
	must(err)
	_, err = source.Pool().ExecContext(ctx, "UPDATE events SET message = '' WHERE seq = 1")
	must(err)
	must(source.Close())
	var said strings.Builder
	if must(migrateData(ctx, options, &said)); !strings.Contains(said.String(), "next start: 1.") {
		t.Errorf("it said: %s", &said)
	}
	for _, guest := range []bool{false, true} {
		if _, err := models.Open(ctx, models.Options{Dir: options.Dir, Guest: guest}); err == nil || !strings.Contains(err.Error(), "was moved to PostgreSQL") {
			t.Fatalf("opening the old folder: %v", err)
		}
	}

	moved, err := models.Open(ctx, options)
	must(err)
	defer moved.Close()
	old.MoveTo(storetest.Store{Store: moved, Clock: store.Clock, Options: options})
	old.Succeed(accepted)
	if census := old.Cloud.Census(); moved.Installation() != store.Installation() || census["server"] != 1 || census["port"] != 1 {
		t.Errorf("the installation is %s, and the cloud has %v", moved.Installation(), census)
	}
	if got := old.Resource("vm").Spec.(*spec.Server).UserData; got != "a secret" {
		t.Errorf("the user data is %q", got)
	}
	if events, _, err := moved.Read(ctx).Events(models.EventFilter{AllTeams: true, After: lastSeq - 1}); err != nil || events[0].Seq != lastSeq+1 {
		t.Errorf("after %d, the events go on with %v: %v", lastSeq, events, err)
	}

	// The way back, on which the file counts as a restored backup.
	must(os.Remove(filepath.Join(options.Dir, "moved-to-postgresql")))
	refused(options, "is not empty")
	back, err := models.Open(ctx, store.Options)
	must(err)
	defer back.Close()
	if events, _, err := back.Read(ctx).Events(models.EventFilter{AllTeams: true, Newest: true}); err != nil || events[0].Type != "portal.restored" {
		t.Errorf("back on SQLite, the events are %v: %v", events, err)
	}
}
