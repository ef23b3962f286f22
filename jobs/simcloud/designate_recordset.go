package simcloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

const (
	publishTime          = time.Second
	stepPublishRecordset = "recordset.publish"

	actionNone = "NONE"
)

type recordset struct {
	ID, Name, Type, Description string
	Records                     []string
	TTL                         *int
	Action                      string // what the name servers have yet to learn
	Version                     int
	Created, Updated            time.Time
	Managed                     bool // the zone's own SOA or NS
}

func (r *recordset) key() string               { return r.ID }
func (r *recordset) terms() []term             { return []term{{"name", strings.ToLower(r.Name)}} }
func (r *recordset) charge() (string, amounts) { return demoProject.ID, amounts{zoneRecordsets: 1} }

func (r *recordset) url(c *call) string {
	return c.base + "/v2/zones/" + dnsZoneID + "/recordsets/" + r.ID
}

func (r *recordset) view(c *call) object {
	view := object{
		"id": r.ID, "zone_id": dnsZoneID, "zone_name": DNSZone, "project_id": demoProject.ID, "name": r.Name, "type": r.Type,
		"records": list(r.Records), "description": nullable(r.Description), "ttl": nil, "status": "PENDING", "action": r.Action, "version": r.Version,
		"created_at": stamp(r.Created, micros), "updated_at": stamp(r.Updated, micros), "links": object{"self": r.url(c)},
	}
	if r.Action == actionNone {
		view["status"] = "ACTIVE"
	}
	if r.TTL != nil {
		view["ttl"] = *r.TTL
	}
	return view
}

func (s *state) createRecordset(c *call) (any, error) {
	var in struct {
		recordsetSettings
		Name, Type string
	}
	err := decodeBare(c, &in)
	r := &recordset{ID: uuid.NewString(), Name: in.Name, Type: in.Type, Created: s.now}
	if err := cmp.Or(err, in.set(r), s.checkPlace(r)); err != nil {
		return nil, err
	}
	c.header.Set("Location", r.url(c))
	if len(r.Records) == 0 { // there is nothing to publish
		c.status = http.StatusCreated
		return s.publish(c, r, actionNone), nil
	}
	return s.publish(c, r, "CREATE"), nil
}

func (s *state) publish(c *call, r *recordset, action string) object {
	r.Action = action
	r.Version++
	s.recordsets.put(r)
	s.after(publishTime, stepPublishRecordset, r.ID)
	return r.view(c)
}

func (s *state) recordset(c *call) (*recordset, error) {
	r, ok := s.recordsets.get(c.PathValue("id"))
	if !ok {
		return nil, notFound("Could not find RecordSet").as("recordset_not_found")
	}
	if r.Managed && c.Method != http.MethodGet && c.Method != http.MethodHead {
		return nil, badRequest("Managed records may not be changed").as("bad_request")
	}
	return r, nil
}

func (s *state) showRecordset(c *call) (any, error) {
	r, err := s.recordset(c)
	if err != nil {
		return nil, err
	}
	return r.view(c), nil
}

func (s *state) listRecordsets(c *call) (any, error) {
	rows := s.recordsets.sorted()
	slices.SortStableFunc(rows, func(a, b *recordset) int { return a.Created.Compare(b.Created) })
	return dnsPage(c, "recordsets", mapped(rows, func(r *recordset) object { return r.view(c) }), "name", "type", "ttl", "data", "status", "description")
}

func (s *state) updateRecordset(c *call) (any, error) {
	r, err := s.recordset(c)
	if err != nil {
		return nil, err
	}
	var in recordsetSettings
	changed := *r
	if err := cmp.Or(decodeBare(c, &in), in.set(&changed)); err != nil {
		return nil, err
	}
	changed.Updated = s.now
	return s.publish(c, &changed, "UPDATE"), nil
}

// deleteRecordset answers PENDING, yet the set is gone, and its name free, at once.
func (s *state) deleteRecordset(c *call) (any, error) {
	r, err := s.recordset(c)
	if err != nil {
		return nil, err
	}
	s.recordsets.delete(r.ID)
	r.Action = "DELETE"
	return r.view(c), nil
}
