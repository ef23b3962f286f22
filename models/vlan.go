package models

import (
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
)

// Once no VLAN is free, one that was seen to be someone else's this long ago is tried again.
const foreignRecheck = time.Minute

// VLAN is one that is not free. Its row is unique, so no two networks can be given the same.
type VLAN struct {
	Cloud   string `gorm:"primaryKey"`
	Region  string `gorm:"primaryKey"`
	Physnet string `gorm:"primaryKey"`
	VLAN    int    `gorm:"primaryKey;autoIncrement:false;column:vlan"`
	// ObjectID is the network that holds it, or nil if Neutron has it for someone else.
	ObjectID *string
	// Since is when it was claimed or, if it is someone else's, last seen to be.
	Since time.Time
}

// TableName implements gorm's Tabler.
func (VLAN) TableName() string { return "vlans" }

// Segment is which VLAN it is.
func (v *VLAN) Segment() infra.Segment { return infra.Segment{Physnet: v.Physnet, VLAN: v.VLAN} }

// NeedsVLAN reports whether the object is a physical network.
func (o *Object) NeedsVLAN() bool {
	network, ok := o.Params.(*infra.Network)
	return ok && network.Physical
}

// ClaimVLAN returns the VLAN that a network has claimed, or else claims the first free one. It
// returns the zero Segment if there is none.
func (tx *Tx) ClaimVLAN(o *Object, region string, ranges []infra.VLANRange) (infra.Segment, error) {
	if err := tx.lock(shareLock); err != nil {
		return infra.Segment{}, err
	}
	rows, err := all[*VLAN](tx.db.Where("cloud = ? AND region = ?", o.Cloud, region).Order("since, physnet, vlan"))
	if err != nil {
		return infra.Segment{}, err
	}
	taken := map[infra.Segment]bool{}
	var doubtful infra.Segment
	for _, row := range rows {
		segment := row.Segment()
		offered := slices.ContainsFunc(ranges, func(r infra.VLANRange) bool { return r.Contains(segment) })
		switch taken[segment] = true; {
		case row.ObjectID != nil && *row.ObjectID == o.ID && (offered || o.TwinsUntil != nil):
			return segment, nil // so a create that lands late and its repeat cannot both succeed
		case row.ObjectID == nil && offered && doubtful.VLAN == 0 && tx.Now.Sub(row.Since) >= foreignRecheck:
			doubtful = segment
		}
	}
	segment := firstFree(ranges, taken)
	if segment.VLAN == 0 {
		segment = doubtful
	}
	return segment, tx.giveVLAN(o, region, segment)
}

func firstFree(ranges []infra.VLANRange, taken map[infra.Segment]bool) infra.Segment {
	for _, r := range ranges {
		for segment := (infra.Segment{Physnet: r.Physnet, VLAN: r.First}); segment.VLAN <= r.Last; segment.VLAN++ {
			if !taken[segment] {
				return segment
			}
		}
	}
	return infra.Segment{}
}

// giveVLAN makes this the one VLAN that the network holds; the zero Segment is none.
func (tx *Tx) giveVLAN(o *Object, region string, segment infra.Segment) error {
	if err := tx.vlanOf(o).Delete(&VLAN{}).Error; err != nil || segment.VLAN == 0 {
		return err
	}
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&VLAN{o.Cloud, region, segment.Physnet, segment.VLAN, &o.ID, tx.Now}).Error
}

// SkipVLANs records that Neutron has these for others, and takes from the network its claim.
func (tx *Tx) SkipVLANs(o *Object, foreign []infra.Segment) error {
	if err := tx.lock(shareLock); err != nil {
		return err
	}
	if err := tx.giveVLAN(o, o.Region, infra.Segment{}); err != nil {
		return err
	}
	rows := make([]VLAN, len(foreign))
	for i, segment := range foreign {
		rows[i] = VLAN{o.Cloud, o.Region, segment.Physnet, segment.VLAN, nil, tx.Now}
	}
	return tx.db.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "cloud"}, {Name: "region"}, {Name: "physnet"}, {Name: "vlan"}},
		DoUpdates: clause.AssignmentColumns([]string{"since"}),
		Where:     clause.Where{Exprs: []clause.Expression{clause.Expr{SQL: "vlans.object_id IS NULL"}}},
	}).Create(&rows).Error
}

// settleVLAN keeps a network's claim true to its row. A VLAN is freed only when Neutron has said
// that its network is gone: that of one which was kept or abandoned counts as someone else's.
func (tx *Tx) settleVLAN(o *Object) error {
	if !o.NeedsVLAN() || o.State != ObjectGone && (!o.MayExist() || o.Facts.Segment.VLAN == 0) {
		return nil
	}
	if err := tx.lock(shareLock); err != nil {
		return err
	}
	if o.State == ObjectGone && o.Fate != "" && o.Damage != DamageLost {
		return tx.vlanOf(o).Updates(map[string]any{"object_id": nil, "since": tx.Now}).Error
	}
	if o.State == ObjectGone {
		return tx.vlanOf(o).Delete(&VLAN{}).Error
	}
	// One that was found by its marker, after a restore or a late create, may not have what was claimed.
	held, err := all[*VLAN](tx.vlanOf(o))
	if err != nil || len(held) > 0 && held[0].Segment() == o.Facts.Segment {
		return err
	}
	return tx.giveVLAN(o, o.Region, o.Facts.Segment)
}

func (tx *Tx) vlanOf(o *Object) *gorm.DB { return tx.db.Model(&VLAN{}).Where("object_id = ?", o.ID) }
