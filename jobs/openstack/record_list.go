package openstack

import (
	"context"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// dnsPage is the size of page to ask for. Designate's own is 20.
const dnsPage = "200"

type recordset struct {
	ID          string   `json:"id"`
	ZoneID      string   `json:"zone_id"`
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Records     []string `json:"records"`
	Description string   `json:"description"`
	TTL         int      `json:"ttl"`
	Status      string   `json:"status"`
}

func recordsIn(zoneID string) string { return "zones/" + zoneID + "/recordsets" }

// dnsZones returns the IDs of the project's zones, by their names without the final dot.
func (r *Region) dnsZones(ctx context.Context, query url.Values) (map[string]string, error) {
	query.Set("limit", dnsPage)
	zones, err := list[entity](ctx, r, infra.DNS, "zones", "zones", query)
	ids := map[string]string{}
	for _, zone := range zones {
		ids[strings.ToLower(strings.TrimSuffix(zone.Name, "."))] = zone.ID
	}
	return ids, err
}

func (b *reading) markedRecords(ctx context.Context, zoneID string) (map[string]recordset, error) {
	return listAt(b, recordsIn(zoneID), func(s recordset) string { return s.ID }, func() ([]recordset, error) {
		sets, err := list[recordset](ctx, b.Region, infra.DNS, recordsIn(zoneID), "recordsets", url.Values{"description": {"slipway-*"}, "limit": {dnsPage}})
		if is(err, NotFound) {
			return nil, nil // the zone is gone, and each record will tell that it is too
		}
		return sets, err
	})
}

func allMarkedRecords(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	zones, err := b.dnsZones(ctx, url.Values{})
	for _, zoneID := range zones {
		index, err := b.markedRecords(ctx, zoneID)
		if err != nil {
			return nil, err
		}
		for _, set := range index {
			if infra.IsMarker(set.Description) {
				marked = append(marked, infra.Marked{ID: set.ID, Name: set.Name, Marker: set.Description, Facts: infra.Facts{Parent: zoneID}})
			}
		}
	}
	return marked, optional(err)
}
