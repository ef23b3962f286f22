package kinds

import (
	"fmt"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var databaseKind = Kind{
	Timeouts: minutes(45, 45, 30), Check: checkDatabase, Objects: databaseObjects, Outputs: databaseOutputs, Uses: databaseUses,
	Credentials: databaseCredentials,
}

func databaseObjects(r Resource) []Object {
	s, _ := specs[spec.Database](r)
	network, _ := r.Linked[s.Network].(*spec.Network)
	params := &infra.Database{
		Engine: s.Engine, Version: s.Version, Flavor: s.Flavor, SizeGB: s.SizeGB, Zone: s.Zone, Network: infra.NewRef(s.Network, "network"),
	}
	database := Object{Key: "database", Label: "database", Params: params, Needs: []infra.Ref{params.Network}, Holds: "all its data"}
	if network.Existing == "" {
		params.Subnet = infra.NewRef(s.Network, "subnet")
		// Trove wants the router only to make it. As a need, a new router would cost it its data.
		database.Needs, database.After = append(database.Needs, params.Subnet), []infra.Ref{infra.NewRef(s.Network, "router_interface")}
	}
	return []Object{database}
}

func databaseOutputs(seen map[string]infra.Seen) map[string]string {
	instance, outputs := seen["database"], map[string]string{}
	if instance.Facts.Address != "" {
		outputs = infra.DatabaseAddress(instance)
	}
	outputs["instance_id"], outputs["zone"], outputs["version"] = instance.ID, instance.Facts.Zone, instance.Facts.Version
	return outputs
}

func databaseCredentials(r Resource) []Credential {
	return soleCredential(r, infra.DatabaseAddress, "password")
}

// Its server and its volume are in Trove's own project, but take as much of the cloud as any other.
func databaseUses(r Resource) spec.Usage {
	s, _ := specs[spec.Database](r)
	uses := flavorUses(r.Inventory, s.Flavor)
	uses["volume_gb"] = float64(s.SizeGB)
	return uses
}

func checkDatabase(r Resource, report Report) {
	s, was := specs[spec.Database](r)
	if r.remakes("database") {
		was = new(spec.Database)
	}
	if network, ok := r.Linked[s.Network].(*spec.Network); ok && (s.Network != was.Network || !r.Deferred && r.Stored != nil && r.Stored.ReadyAt == nil) {
		report.check("network", checkHasRouter(r.Inventory, s.Network, network))
	}
	if r.requires(infra.Databases, "databases", "", report) && len(r.Inventory.Datastores) > 0 {
		versions := r.Inventory.Versions(s.Engine)
		if len(versions) == 0 && s.Engine == spec.MySQL && s.Engine != was.Engine {
			report("engine", fmt.Errorf("%w database engine %q", infra.ErrUnlisted, s.Engine))
		}
		checkChoice(report, "version", s.Engine+" version", s.Version, was.Version, versions)
	}
	if r.Inventory.Knows(infra.Compute) && !r.Inventory.Lacks(infra.Databases) {
		if _, err := r.Inventory.Flavor(s.Flavor); s.Flavor != was.Flavor {
			report.check("flavor", err)
		}
		checkChoice(report, "zone", "zone", s.Zone, was.Zone, r.Inventory.Zones)
	}
}

// checkHasRouter forestalls Trove, which accepts a subnet that is on no router and then fails.
func checkHasRouter(inventory *infra.Inventory, name string, network *spec.Network) error {
	switch {
	case network.Routed != nil && !*network.Routed:
		return fmt.Errorf("a database needs a router, and the network %s has routed set to false", name)
	case network.HasRouter() || network.Routed != nil || network.ExternalNetwork != "" || !inventory.Knows(infra.Networking):
		return nil
	}
	if existing, err := inventory.Network(network.Existing); err == nil && !existing.Routed {
		return fmt.Errorf("a database needs a router, and none is seen on %s: if it does have one, set routed to true on the network %s", network.Existing, name)
	}
	return nil
}
