package simcloud

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var hostName = regexp.MustCompile(`^(\*\.)?(\w([\w-]{0,61}\w)?\.)+$`)

func invalidObject(format string, args ...any) error {
	return badRequest("Provided object is not valid. "+format, args...).as("invalid_object")
}

// decodeBare reads a body of Designate, which has no wrapper.
func decodeBare(c *call, in any) error {
	dec := json.NewDecoder(c.Body)
	dec.DisallowUnknownFields()
	if err := dec.Decode(in); err != nil {
		return invalidObject("%s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// recordsetSettings is what both a create and an update may set.
type recordsetSettings struct {
	Records     optional[[]string]
	Description optional[string]
	TTL         optional[*int]
}

func (in *recordsetSettings) set(r *recordset) error {
	const maxName, maxDescription, maxRecords = 255, 160, 20
	in.Records.assign(&r.Records)
	in.Description.assign(&r.Description)
	in.TTL.assign(&r.TTL)
	r.Records = slices.Compact(slices.Sorted(slices.Values(r.Records)))
	switch {
	case !hostName.MatchString(r.Name) || len(r.Name) > maxName:
		return invalidObject("Host name %s is malformed or does not end with a dot", r.Name)
	case !slices.Contains([]string{"A", "AAAA", "CNAME", "TXT"}, r.Type):
		return invalidObject("The simulated cloud has records of the types A, AAAA, CNAME and TXT")
	case utf8.RuneCountInString(r.Description) > maxDescription:
		return invalidObject("Value too long for description")
	case orDefault(r.TTL, 0) < 0:
		return invalidObject("Value must be >= 0 for field ttl")
	case len(r.Records) > maxRecords:
		return overDNSQuota("recordset_records")
	case r.Type == "CNAME" && len(r.Records) > 1:
		return badRequest("CNAME recordsets may not have more than 1 record").as("bad_request")
	}
	for _, data := range r.Records {
		address, _ := netip.ParseAddr(data)
		if !map[string]bool{"A": address.Is4(), "AAAA": address.Is6(), "CNAME": hostName.MatchString(data), "TXT": data != ""}[r.Type] {
			return badRequest("'%s' is not a '%s' Record", data, r.Type).as(invalidRecord)
		}
	}
	return nil
}

// checkPlace refuses a new set that doesn't fit among those of the zone.
func (s *state) checkPlace(r *recordset) error {
	misplaced := func(why string) error { return badRequest("%s", why).as("invalid_recordset_location") }
	name := strings.ToLower(r.Name)
	switch {
	case s.exceeds(demoProject.ID, zoneRecordsets, 1):
		return overDNSQuota(zoneRecordsets.name)
	case !strings.HasSuffix("."+name, "."+DNSZone):
		return misplaced("RecordSet is not contained within its parent zone")
	case r.Type == "CNAME" && name == DNSZone:
		return misplaced("CNAME recordsets may not be created at the zone apex")
	}
	for _, other := range s.recordsets.where("name", name) {
		if other.Type == r.Type {
			return conflict("Duplicate RecordSet").as("duplicate_recordset")
		}
		if other.Type == "CNAME" || r.Type == "CNAME" {
			return misplaced("CNAME recordsets may not share a name with any other records")
		}
	}
	return nil
}

func overDNSQuota(name string) error {
	return refuse(http.StatusRequestEntityTooLarge, "Quota exceeded for %s.", name).as("over_quota")
}
