package kinds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ErrNoOrigin is reported where the team has nothing that fits a spec's origin. Intake knows why not.
var ErrNoOrigin = errors.New("names nothing that it can be made from")

func checkSnapshot(r Resource, report Report) {
	s, was := specs[spec.Snapshot](r)
	taken := r.Stored != nil && r.Stored.ReadyAt != nil
	switch row := snapshotRow(r.Rows); {
	case was.Source != "" && s.Source != was.Source:
		report("source", fmt.Errorf("%s is a snapshot of %s, and that cannot change: delete it and take another", r.Name, was.Source))
	case taken && (row == nil || r.remakes(snapshotKey) && row.Damage != ""):
		report("source", fmt.Errorf("%s cannot be taken again, as %s has moved on since: delete it and take another", r.Name, s.Source))
	case taken && r.remakes(snapshotKey):
		report("source", fmt.Errorf("%s cannot be replaced while it has the snapshot %s: delete that first", s.Source, r.Name))
	case r.Origin == nil && (r.snapshotParams() == nil || OfVolume(r)):
		report("source", ErrNoOrigin)
	case !slices.ContainsFunc(r.Rows, (*models.Object).MayExist):
		checkSource(r, *r.Origin, report)
	}
}

func checkSource(r, source Resource, report Report) {
	if server, ok := source.Spec.(*spec.Server); ok {
		r.requires(infra.Images, "images to keep a server's snapshot as", "", report)
		if server.Power == spec.Shelved && (source.Stored == nil || source.Stored.Outputs["power"] != spec.Shelved) {
			report("source", fmt.Errorf("this request shelves %s, and the cloud takes no snapshot of a shelved server: shelve it in a later one", source.Name))
		} else if server.Power == spec.Shelved {
			report("source", fmt.Errorf("%s is shelved, and the cloud takes no snapshot of a shelved server: start it first", source.Name))
		}
	} else if source.Deferred {
		report("source", fmt.Errorf("%s waits for its first server, so there is nothing of it to take a snapshot of yet", source.Name))
	}
}
