package simcloud

import (
	"net/http"
	"time"

	"github.com/google/uuid"
)

// DNSZone is the one zone of Designate. It belongs to [Project].
const DNSZone = "sim.test."

var (
	dnsZoneID      = seedID(DNSZone)
	zoneRecordsets = resource{DNS, "zone_recordsets"}
)

func (s *state) designate() *service {
	const sets = "/v2/zones/{zone}/recordsets"
	return &service{
		name: DNS, project: "designate", kind: "dns", regions: []string{regionOne}, explain: designateError,
		public: []route{{"GET /", http.StatusOK, func(c *call) (any, error) {
			self := []object{link("self", c.base+"/v2")}
			return object{"versions": []object{{"id": "v2", "status": "SUPPORTED", "links": self}, {"id": "v2.0", "status": "CURRENT", "links": self}}}, nil
		}}},
		routes: []route{
			{"GET /v2/zones", http.StatusOK, listDNSZones},
			{"GET /v2/zones/{zone}", http.StatusOK, inDNSZone(func(c *call) (any, error) { return dnsZoneView(c), nil })},
			{"POST " + sets, http.StatusAccepted, inDNSZone(s.createRecordset)},
			{"GET " + sets, http.StatusOK, inDNSZone(s.listRecordsets)},
			{"GET " + sets + "/{id}", http.StatusOK, inDNSZone(s.showRecordset)},
			{"PUT " + sets + "/{id}", http.StatusAccepted, inDNSZone(s.updateRecordset)},
			{"DELETE " + sets + "/{id}", http.StatusAccepted, inDNSZone(s.deleteRecordset)},
		},
		steps: steps{stepPublishRecordset: on(s.recordsets, func(r *recordset) {
			r.Action = actionNone
			s.recordsets.put(r)
		})},
	}
}

// invalidRecord marks the one refusal that has a list of errors in place of a message.
const invalidRecord = "invalid_record"

func designateError(r *refusal) any {
	body := object{"code": r.status, "type": r.kind, "message": r.message, "request_id": "req-" + uuid.NewString()}
	if r.kind == invalidRecord {
		delete(body, "message")
		body["type"], body["errors"] = "invalid_object", object{"errors": []object{{"message": r.message, "validator": "format"}}}
	}
	return body
}

func (s *state) seedDNS() {
	for i, set := range [][2]string{{"SOA", "ns." + DNSZone + " hostmaster." + DNSZone + " 1 3600 600 86400 3600"}, {"NS", "ns." + DNSZone}} {
		s.recordsets.put(&recordset{
			ID: seedID(DNSZone + set[0]), Name: DNSZone, Type: set[0], Records: set[1:], Action: actionNone, Version: 1,
			Created: seededAt.Add(time.Duration(i) * time.Second), Managed: true,
		})
	}
}

// seesDNSZone is false even for an admin of another project, unless it asks to see them all.
func (c *call) seesDNSZone() bool {
	return c.project == demoProject.ID || c.admin && holds(true, c.Header.Get("X-Auth-All-Projects"))
}

func inDNSZone(handle handler) handler {
	return func(c *call) (any, error) {
		id := c.PathValue("zone")
		if uuid.Validate(id) != nil {
			return nil, badRequest("Invalid UUID zone_id: %s", id).as("invalid_uuid")
		}
		if id != dnsZoneID || !c.seesDNSZone() {
			return nil, notFound("Could not find Zone").as("zone_not_found")
		}
		return handle(c)
	}
}

func dnsZoneView(c *call) object {
	return object{
		"id": dnsZoneID, "pool_id": seedID("dns pool"), "project_id": demoProject.ID, "name": DNSZone, "email": "hostmaster@sim.test",
		"description": nil, "ttl": 3600, "serial": 1, "status": "ACTIVE", "action": actionNone, "version": 1, "type": "PRIMARY",
		"attributes": object{}, "masters": []string{}, "created_at": stamp(seededAt, micros), "updated_at": nil, "transferred_at": nil,
		"links": object{"self": c.base + "/v2/zones/" + dnsZoneID},
	}
}

func listDNSZones(c *call) (any, error) {
	var views []object
	if c.seesDNSZone() {
		views = append(views, dnsZoneView(c))
	}
	return dnsPage(c, "zones", views, "name", "type", "status", "description", "email", "ttl")
}
