package reach

import "github.com/slipway-portal/slipway/models/spec"

func (e *Evidence) address() Check {
	r, s, network := e.Server, e.spec(), specOf[spec.Network](e.Network)
	none := found(Wrong, "It has no public address, so it can be reached only from its own network.")
	switch damage := e.damaged(r, "port", "floating_ip"); {
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case e.Address != nil:
		return e.heldAddress()
	case s.PublicIP && r.Outputs["public_ip"] != "":
		return found(Fine, "It has the public address %s.", r.Outputs["public_ip"])
	case s.PublicIP:
		return found(Unsure, "Its public address has not been made yet.")
	case network.Existing != "":
		return found(Unsure, "It has no public address. Its own works from wherever the shared network %s can be reached.", network.Existing).with(editing(r))
	case r.Parent != "":
		return none.with(editing(r))
	case !network.HasRouter() && e.Network.Parent != "":
		return none.with(editing(e.Network))
	}
	if s.PublicIP = true; network.HasRouter() {
		return none.with(applying("Add a public address", changed(r, &s)))
	}
	network.Routed = new(true)
	return none.with(applying("Add a public address, and a router for it", changed(r, &s), changed(e.Network, &network)))
}

func (e *Evidence) heldAddress() Check {
	switch r, damage := e.Address, e.damaged(e.Address, "address", "association"); {
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case e.Server.Outputs["public_ip"] != "":
		return found(Fine, "It has the public address %s, which the team keeps as %s.", e.Server.Outputs["public_ip"], r.Name)
	case r.Failure != nil:
		return found(Wrong, "%s", r.Failure.Message).with(repairing(r))
	default:
		return found(Unsure, "The address %s does not lead to it yet.", r.Name)
	}
}

func (e *Evidence) router() Check {
	r, network := e.Network, specOf[spec.Network](e.Network)
	switch damage := e.damaged(r, "network", "subnet", "router", "router_interface"); {
	case damage != "":
		return found(Wrong, "%s", damage).with(repairing(r))
	case network.Existing != "":
		return found(Unsure, "The shared network %s is routed by whoever runs it.", network.Existing)
	case !network.HasRouter():
		return found(Wrong, "The network %s has no router, so nothing gets in or out.", r.Name).with(editing(r))
	case r.Outputs["router_id"] == "":
		return found(Unsure, "The router of %s has not been made yet.", r.Name)
	default:
		return found(Fine, "The network %s has a router to the outside.", r.Name)
	}
}
