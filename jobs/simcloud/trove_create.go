package simcloud

import (
	"cmp"
	"slices"

	"github.com/google/uuid"
)

type databaseInput struct {
	Name   string `json:"name"`
	Flavor string `json:"flavorRef"`
	Zone   string `json:"availability_zone"`
	Volume *struct {
		Size int    `json:"size"`
		Type string `json:"type"`
	} `json:"volume"`
	Datastore struct{ Type, Version string } `json:"datastore"`
	NICs      []struct {
		NetID   string `json:"net-id"`
		Network string `json:"network_id"`
		Subnet  string `json:"subnet_id"`
	} `json:"nics"`
	Schemas []schemaInput       `json:"databases"`
	Users   []databaseUserInput `json:"users"`
}

func (in *databaseInput) check() error {
	_, flavorExists := find(flavors, in.Flavor)
	switch {
	case in.Name == "" || len(in.Name) > 255:
		return badRequest("Validation error: instance 'name' is a required property, of at most 255 characters")
	case in.Datastore.Type == "":
		return badRequest("Please specify datastore. No default datastore is defined.")
	case checkDatastore(in.Datastore.Type) != nil:
		return checkDatastore(in.Datastore.Type)
	case !slices.Contains([]string{"", datastoreVersion, seedID(datastoreVersion)}, in.Datastore.Version):
		return badRequest("Datastore version '%s' cannot be found.", in.Datastore.Version)
	case !flavorExists:
		return badRequest("Resource %s cannot be found.", in.Flavor)
	case in.Volume == nil:
		return badRequest("Volume size was not specified.")
	case in.Volume.Size < 1:
		return badRequest("Validation error: instance['volume']['size'] %d is less than the minimum of 1", in.Volume.Size)
	case len(in.NICs) != 1:
		return badRequest("The simulated cloud puts an instance on exactly one network.")
	}
	for _, u := range in.Users {
		for _, schema := range u.Schemas {
			if !slices.ContainsFunc(in.Schemas, func(other schemaInput) bool { return other.Name == schema.Name }) {
				return badRequest("The request indicates that user %s should have access to database %s, "+
					"but database %[2]s is not included in the initial databases list.", u.Name, schema.Name)
			}
		}
	}
	return nil
}

// createDatabase leaves the network and the zone unchecked: a wrong one ends in ERROR.
func (s *state) createDatabase(c *call) (any, error) {
	in, err := decode[databaseInput](c, "instance")
	if err := cmp.Or(err, in.check()); err != nil {
		return nil, err
	}
	nic := in.NICs[0]
	d := &database{
		ID: uuid.NewString(), Project: c.project, Name: in.Name, Flavor: in.Flavor, Zone: in.Zone, Size: in.Volume.Size,
		Network: cmp.Or(nic.Network, nic.NetID), Subnet: nic.Subnet, Created: s.now, Users: map[string]databaseUser{},
	}
	if d.Subnet != "" {
		sub, err := s.subnetAPI().find(c, d.Subnet)
		if err != nil || cmp.Or(d.Network, sub.Network) != sub.Network {
			return nil, badRequest("Subnet %s not found in the network %s.", d.Subnet, d.Network)
		}
		d.Network = sub.Network
	}
	_, needs := d.charge()
	if err := cmp.Or(d.addSchemas(in.Schemas), d.addUsers(c, in.Users), s.checkDatabaseQuota(d.Project, d.Size, needs)); err != nil {
		return nil, err
	}
	s.setDatabaseStatus(d, databaseBuild)
	s.after(placeTime, stepPlaceDatabase, d.ID)
	return object{"instance": d.view(c)}, nil
}
