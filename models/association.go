package models

import (
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// AssociationAt returns the row that was last seen to lead a held address to a port, or nil.
func (r Reader) AssociationAt(port *Object) (*Object, error) {
	rows, err := all[*Object](r.db.Where("id IN (SELECT object_id FROM edges WHERE target_id = ? AND kind = ?)", port.ID, EdgePartOf))
	for _, row := range rows {
		if _, ok := row.Params.(*infra.Association); ok && row.MayExist() && row.Damage == "" && row.Facts.PortID == port.CloudID {
			return row, nil
		}
	}
	return nil, err
}

// WholesOf returns the IDs of the resources with an object that this one is part of, or was until its last change.
func (r Reader) WholesOf(o *Object) (resourceIDs []string, err error) {
	err = r.db.Model(&Object{}).Where("state <> ? AND id IN (SELECT target_id FROM edges WHERE object_id = ? AND kind = ?)", ObjectGone, o.ID, EdgePartOf).
		Order("id").Pluck("resource_id", &resourceIDs).Error
	return resourceIDs, err
}

// AddressesOn returns the addresses that are to lead to these servers, or have yet to leave them.
func (r Reader) AddressesOn(serverIDs []string) ([]*Resource, error) {
	return among[*Resource](r.db.Where("kind = ?", spec.KindAddress).Order("name"), `id IN (
		SELECT part.resource_id FROM objects whole JOIN edges ON target_id = whole.id JOIN objects part ON part.id = object_id
		WHERE whole.resource_id IN ? AND edges.kind = 'part_of' AND part.state <> 'gone')`, serverIDs)
}
