package simcloud

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

type serverInput struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Flavor      string            `json:"flavorRef"`
	Image       string            `json:"imageRef"`
	KeyName     string            `json:"key_name"`
	UserData    string            `json:"user_data"`
	Zone        string            `json:"availability_zone"`
	Tags        []string          `json:"tags"`
	Metadata    map[string]string `json:"metadata"`
	Networks    json.RawMessage   `json:"networks"`
	Groups      []named           `json:"security_groups"`
	Disks       []disk            `json:"block_device_mapping_v2"`
	ConfigDrive bool              `json:"config_drive"`
	MinCount    int               `json:"min_count"`
	MaxCount    int               `json:"max_count"`
}

// check is Nova's schema.
func (in *serverInput) check(c *call) error {
	const maxName, maxTag, maxTags, maxUserData = 255, 60, 50, 65535
	invalid := func(field, why string) error {
		return badRequest("Invalid input for field/attribute %s. %s", field, why)
	}
	_, notBase64 := base64.StdEncoding.DecodeString(in.UserData)
	switch {
	case in.Name == "" || utf8.RuneCountInString(in.Name) > maxName:
		return invalid("name", "It must have 1 to 255 characters")
	case in.Tags != nil && c.minor < 52:
		return invalid("server", "Additional properties are not allowed ('tags' was unexpected)")
	case in.Networks == nil && c.minor >= 37:
		return invalid("server", "'networks' is a required property")
	case notBase64 != nil || len(in.UserData) > maxUserData:
		return invalid("user_data", "It is not a 'base64' of at most 65535 characters")
	case len(in.Tags) > maxTags:
		return invalid("tags", "It is too long")
	case in.MinCount > 1 || in.MaxCount > 1:
		return invalid("max_count", "The simulated cloud makes one server a call")
	}
	for i, tag := range in.Tags {
		if tag == "" || utf8.RuneCountInString(tag) > maxTag || strings.ContainsAny(tag, ",/") {
			return invalid(strconv.Itoa(i), "'"+tag+"' does not match '^[^,/]{1,60}$'")
		}
	}
	return nil
}

func (s *state) createServer(c *call) (any, error) {
	group := hintedGroup(c)
	in, err := decode[serverInput](c, "server")
	if err := cmp.Or(err, in.check(c)); err != nil {
		return nil, err
	}
	if c.project == "" {
		return nil, policyRefusal("os_compute_api:servers:create")
	}
	f, ok := find(flavors, in.Flavor)
	if !ok {
		return nil, badRequest("Flavor %s could not be found.", in.Flavor)
	}
	v := &server{
		ID: uuid.NewString(), Project: c.project, Name: in.Name, Description: in.Description, Flavor: *f, Image: in.Image,
		User: c.token.User, Group: group, KeyName: in.KeyName, Zone: in.Zone, AskedZone: in.Zone, Tags: in.Tags, Metadata: in.Metadata,
		Status: serverBuild, Task: "scheduling", Created: s.now, Updated: s.now,
	}
	if err := cmp.Or(
		s.checkReferences(v), s.checkImage(c, v), s.planNICs(c, v, in), s.checkDisks(c, v, in.Disks), s.checkComputeQuota(v), s.checkServerGroup(c, v),
	); err != nil {
		return nil, err
	}
	s.logAction(c, v, "create")
	s.reserveDisks(v, in.Disks)
	s.after(placeTime, stepPlaceServer, v.ID)

	links := novaLinks(c, "/servers/"+v.ID)
	c.header.Set("Location", c.base+"/v2.1/servers/"+v.ID)
	return object{"server": object{
		"id": v.ID, "links": links, "OS-DCF:diskConfig": "MANUAL",
		"security_groups": []object{{"name": defaultGroup}}, "adminPass": rand.Text()[:12],
	}}, nil
}

func (s *state) checkReferences(v *server) error {
	if v.Zone != "" && !slices.Contains(zones, v.Zone) {
		return badRequest("The requested availability zone is not available")
	}
	if _, ok := s.keypairs.get(keypairID(v.User, v.KeyName)); !ok && v.KeyName != "" {
		return badRequest("Invalid key_name provided.")
	}
	return nil
}

func (s *state) checkComputeQuota(v *server) error {
	_, needs := v.charge()
	var names, requested, used, limits []string
	for _, r := range []resource{cores, instances, ram} {
		if s.exceeds(v.Project, r, needs[r]) {
			names = append(names, r.name)
			requested = append(requested, strconv.Itoa(needs[r]))
			used = append(used, strconv.Itoa(s.usage(v.Project, r)))
			limits = append(limits, strconv.Itoa(s.limit(v.Project, r)))
		}
	}
	if names == nil {
		return nil
	}
	join := func(s []string) string { return strings.Join(s, ", ") }
	return forbidden("Quota exceeded for %s: Requested %s, but already used %s of %s %[1]s",
		join(names), join(requested), join(used), join(limits))
}
