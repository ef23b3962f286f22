package infra

import "cmp"

// Each database has an instance to itself, so these need not differ.
const (
	DatabaseName = "app"
	DatabaseUser = "app"
	// DatabasePort is MySQL's. Trove does not tell it.
	DatabasePort = "3306"
)

// Container is a Swift container. Its TempURL key is its row's secret.
type Container struct {
	Public  bool `json:"public,omitempty"`
	QuotaGB int  `json:"quota_gb,omitempty"`
}

// Type implements Params.
func (*Container) Type() Type { return "container" }

// CanUpdate allows any change.
func (*Container) CanUpdate(Params, Facts) bool { return true }

// ContainerKey is a container's second TempURL key, which is its row's secret.
type ContainerKey struct {
	Container Ref `json:"container"`
}

// Type implements Params.
func (*ContainerKey) Type() Type { return "container_key" }

// Database is a Trove instance with one database, and one user whose password is its row's secret.
type Database struct {
	Engine  string `json:"engine"`
	Version string `json:"version,omitempty"`
	Flavor  string `json:"flavor"`
	SizeGB  int    `json:"size_gb"`
	Zone    string `json:"zone,omitempty"`
	Network Ref    `json:"network"`
	// Subnet is empty on a borrowed network.
	Subnet Ref `json:"subnet,omitempty"`
}

// Type implements Params.
func (*Database) Type() Type { return "database_instance" }

// CanUpdate allows growth, and naming or no longer naming the zone and the version that it has.
func (d *Database) CanUpdate(from Params, seen Facts) bool {
	was, ok := from.(*Database)
	if !ok {
		return false
	}
	changed := *was
	changed.SizeGB, changed.Zone, changed.Version = d.SizeGB, d.Zone, d.Version
	return changed == *d && d.SizeGB >= cmp.Or(seen.SizeGB, was.SizeGB) && staysIn(d.Zone, was.Zone, seen) &&
		(d.Version == "" || d.Version == was.Version || d.Version == seen.Version)
}

// DatabaseLogin is one more user of a Trove instance's one database. Its password is its row's secret.
type DatabaseLogin struct {
	Database Ref `json:"database"`
}

// Type implements Params.
func (*DatabaseLogin) Type() Type { return "database_user" }

// Directions are the keys in a server's metadata that tell it how to reach a bucket or a database.
type Directions struct {
	Server Ref `json:"server"`
	// To is the main object of what it uses, whose key is the name of its kind.
	To Ref `json:"to"`
}

// Type implements Params.
func (*Directions) Type() Type { return "server_metadata" }

// BucketAddress is how to reach a container. It holds no secret.
func BucketAddress(seen Seen) map[string]string {
	return map[string]string{"url": seen.Facts.Address, "container": seen.ID, "region": seen.Facts.Region}
}

// DatabaseAddress is how to reach a Trove instance. It holds no secret.
func DatabaseAddress(seen Seen) map[string]string {
	return map[string]string{"host": seen.Facts.Address, "port": DatabasePort, "database": DatabaseName, "user": DatabaseUser}
}

// Datastore is a version of an engine that Trove offers.
type Datastore struct {
	Engine  string `json:"engine"`
	Version string `json:"version"`
	Default bool   `json:"default" doc:"The version that the engine has unless one is named"`
}

// Versions lists those of an engine, the default first.
func (inv *Inventory) Versions(engine string) (versions []string) {
	for _, d := range inv.Datastores {
		if d.Engine == engine && d.Default {
			versions = append([]string{d.Version}, versions...)
		} else if d.Engine == engine {
			versions = append(versions, d.Version)
		}
	}
	return versions
}
