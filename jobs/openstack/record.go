package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// recordTTL is short, so that a host follows its address soon.
const recordTTL = 300

// A record carries its marker as its description, and is only ever changed by its ID.
var recordDriver = driver{
	service: infra.DNS,
	watcher: infra.DNS,
	unique:  true, // by its name and type
	find: func(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
		_, namesakes, err := r.recordsFor(ctx, o)
		for _, set := range namesakes {
			if set.Description == o.Marker {
				found = append(found, set.seenAs(o))
			}
		}
		return found, err
	},
	create: createRecord,
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return o.busy(), r.call(ctx, infra.DNS, http.MethodPut, recordsIn(o.Facts.Parent)+"/"+o.ID, recordSettings(o), nil)
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return o.busy(), r.call(ctx, infra.DNS, http.MethodDelete, recordsIn(o.Facts.Parent)+"/"+o.ID, nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		index, err := b.markedRecords(ctx, o.Facts.Parent)
		set, listed := index[o.ID]
		if !listed && err == nil {
			err = b.call(ctx, infra.DNS, http.MethodGet, recordsIn(o.Facts.Parent)+"/"+o.ID, nil, &set)
		}
		return set.seenAs(o), err
	},
	marked: allMarkedRecords,
}

func addressFor(o Object) string { return o.Peers[paramsOf[infra.Record](o).Target].Facts.Address }

func recordSettings(o Object) fields {
	return fields{"records": []string{addressFor(o)}, "description": o.Marker, "ttl": recordTTL}
}

func (s recordset) seenAs(o Object) infra.Seen {
	seen := infra.Seen{ID: s.ID, Facts: infra.Facts{Parent: s.ZoneID}}
	switch seen.Differs = !slices.Equal(s.Records, []string{addressFor(o)}) || s.Description != o.Marker || s.TTL != recordTTL; s.Status {
	case "ACTIVE":
		seen.Phase = infra.Ready
	case "ERROR":
		seen.Phase, seen.Fault = infra.Broken, "it could not be published to the name servers"
	}
	return seen
}

// recordsFor returns the ID of the record's zone, if there is one, and the sets that have its name.
func (r *Region) recordsFor(ctx context.Context, o Object) (zoneID string, sets []recordset, err error) {
	p := paramsOf[infra.Record](o)
	if zoneID = o.Facts.Parent; zoneID == "" {
		zones, err := r.dnsZones(ctx, url.Values{"name": {p.Zone + "."}})
		if zoneID = zones[p.Zone]; zoneID == "" {
			return "", nil, err
		}
	}
	sets, err = list[recordset](ctx, r, infra.DNS, recordsIn(zoneID), "recordsets", url.Values{"name": {p.Host + "."}})
	if is(err, NotFound) {
		return "", nil, nil
	}
	return zoneID, slices.DeleteFunc(sets, func(s recordset) bool { return !strings.EqualFold(s.Name, p.Host+".") }), err
}

func createRecord(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Record](o)
	zoneID, namesakes, err := r.recordsFor(ctx, o)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	if zoneID == "" {
		return infra.Seen{}, &Error{Class: Refused, Service: infra.DNS, Message: "the portal's project has no DNS zone " + cmp.Or(p.Zone, "for "+p.Host)}
	}
	// Designate would put our A record beside another's AAAA, and so take half of their clients.
	for _, set := range namesakes {
		if set.Description == o.Marker {
			return set.seenAs(o), nil
		}
		if slices.Contains([]string{"A", "AAAA", "CNAME"}, set.Type) {
			return infra.Seen{}, &Error{Class: Conflict, Service: infra.DNS, Message: fmt.Sprintf(
				"%s already has a record that is not this endpoint's, and Slipway will not overwrite it (%s %s, %s)",
				p.Host, set.Type, infra.Clip(tidy(strings.Join(set.Records, " "))), tidy(set.ID))}
		}
	}
	body := recordSettings(o).set("name", p.Host+".").set("type", "A")
	if strings.Contains(addressFor(o), ":") {
		body["type"] = "AAAA"
	}
	var made recordset
	err = r.call(ctx, infra.DNS, http.MethodPost, recordsIn(zoneID), body, &made)
	return made.seenAs(o), err
}
