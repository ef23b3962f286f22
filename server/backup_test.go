package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestAFailedBackupLeavesNothing(t *testing.T) {
	for name, test := range map[string]struct{ pgDump, want string }{
		"no pg_dump":       {"", "needs pg_dump"},
		"a dump cut short": {"#!/bin/sh\necho half; echo server version mismatch >&2; exit 1", "server version mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			store, programs, dir := storetest.Postgres(t), t.TempDir(), t.TempDir()
			if t.Setenv("PATH", programs); test.pgDump != "" {
				if err := os.WriteFile(filepath.Join(programs, "pg_dump"), []byte(test.pgDump), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			err := backUp(t.Context(), store.Store, filepath.Join(dir, "copy"))
			if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), test.want) || len(left) > 0 {
				t.Errorf("got the error %v, and left %v", err, left)
			}
		})
	}
}

func TestThePasswordStaysOffTheCommandLine(t *testing.T) {
	for given, want := range map[string][2]string{
		"postgres://ada:p%40ss@db:5433/portal?sslmode=require":            {"postgres://ada@db:5433/portal?sslmode=require", "p@ss"},
		"postgres://db/portal?password=secret&statement_cache_capacity=0": {"postgres://db/portal", "secret"},
		"postgres:///portal?host=/run/pg&options=-c%20a%3Db":              {"postgres:///portal?host=%2Frun%2Fpg&options=-c%20a%3Db", ""},
	} {
		if address, password, err := forLibpq(given); err != nil || [2]string{address, password} != want {
			t.Errorf("%s became %q and %q (error %v)", given, address, password, err)
		}
	}
}

func TestARestoreStopsTheClockAndDoubtsOnce(t *testing.T) {
	portal, dir := jobstest.New(t), t.TempDir()
	accepted := portal.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}})
	if err := backUp(t.Context(), portal.Store.Store, filepath.Join(dir, "slipway.db")); err != nil {
		t.Fatal(err)
	}
	want := accepted.Deadline.Add(24 * time.Hour)
	for start := range 2 {
		portal.Clock.Step(24 * time.Hour)
		store, err := models.Open(t.Context(), models.Options{Dir: dir, KeyRing: filepath.Join(portal.Options.Dir, "keys"), Now: portal.Clock.Now})
		if err != nil {
			t.Fatal(err)
		}
		request, err := store.Read(t.Context()).Request(models.System, accepted.ID, models.Viewer)
		if err != nil || request.Deadline.Sub(want).Abs() > time.Second {
			t.Errorf("start %d: got %+v (error %v), want the deadline %v", start, request, err, want)
		}
		if objects, err := store.Read(t.Context()).Objects(portal.Resource("data").ID); err != nil || !objects[0].InDoubt() {
			t.Errorf("start %d: the volume is not in doubt (error %v)", start, err)
		}
		if err := store.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
