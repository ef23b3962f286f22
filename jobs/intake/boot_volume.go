package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// enterBootVolumes takes along the boot_volume of a server that is rebuilt, as that is what the image fills.
func (p *planner) enterBootVolumes() error {
	for _, e := range slices.Clone(p.entries) {
		server, ok := e.Spec.(*spec.Server)
		if !ok || server.BootVolume == "" || p.order.Action != models.ActionRebuild {
			continue
		}
		if err := p.load([]string{server.BootVolume}); err != nil {
			return err
		}
		if stored := p.stored[server.BootVolume]; stored != nil && !stored.Doomed {
			if err := p.enterRefilled(stored, e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *planner) enterRefilled(stored *models.Resource, server *entry) error {
	e := takenAlong(stored)
	e.along = true
	if p.enter(e); server.retried != nil {
		return nil // what was to go is going
	}
	if p.order.Image != "" {
		if stored.Parent != "" {
			return OwnedByParent(stored)
		}
		volume := *stored.Spec.(*spec.Volume)
		volume.Image, volume.Snapshot = p.order.Image, ""
		e.Spec = &volume
	}
	rows, err := p.db.Objects(e.id)
	for _, row := range rows {
		if row.Wanted && row.MayExist() {
			p.casualties = append(p.casualties, row.ID)
		}
	}
	return err
}
