package infra

import "cmp"

// CanUpdate allows other DNS servers.
func (s *Subnet) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*Subnet)
	return ok && was.Network == s.Network && was.CIDR == s.CIDR
}

// CanUpdate allows other security groups, and naming, or no longer naming, the address that it has.
func (p *Port) CanUpdate(from Params, seen Facts) bool {
	was, ok := from.(*Port)
	return ok && was.Network == p.Network && (p.Address == "" || p.Address == cmp.Or(was.Address, seen.Address) || p.Address == seen.Address)
}

// CanUpdate allows another port.
func (f *FloatingIP) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*FloatingIP)
	return ok && was.Router == f.Router && was.External == f.External
}

// CanUpdate allows another size or power, and naming, or no longer naming, the zone that the server is in.
func (s *Server) CanUpdate(from Params, seen Facts) bool {
	was, ok := from.(*Server)
	if !ok {
		return false
	}
	moved := *was
	moved.Zone, moved.Flavor, moved.Power = s.Zone, s.Flavor, s.Power
	return moved == *s && staysIn(s.Zone, was.Zone, seen)
}

// Shrinks reports whether params would make a server's own disk smaller, which no resize can. The
// size that counts is the one seen, so that a resize which never happened can be taken back.
func Shrinks(params Params, seen Facts, inv *Inventory) bool {
	server, ok := params.(*Server)
	if !ok || server.BootVolume != "" || !inv.Knows(Compute) {
		return false
	}
	flavor, err := inv.Flavor(server.Flavor)
	return err == nil && flavor.DiskGB < seen.SizeGB
}

// CanUpdate allows growth. The size that counts is the one seen, so that growth which never
// happened can be taken back.
func (v *Volume) CanUpdate(from Params, seen Facts) bool {
	was, ok := from.(*Volume)
	return ok && was.VolumeType == v.VolumeType && was.Image == v.Image && was.Snapshot == v.Snapshot &&
		v.SizeGB >= cmp.Or(seen.SizeGB, was.SizeGB) && staysIn(v.Zone, was.Zone, seen)
}

func staysIn(zone, was string, seen Facts) bool {
	return zone == "" || zone == was || zone == seen.Zone
}

// ZoneOf returns the zone that the params ask for, if they do.
func ZoneOf(params Params) string {
	switch p := params.(type) {
	case *Server:
		return p.Zone
	case *Volume:
		return p.Zone
	case *Database:
		return p.Zone
	default:
		return ""
	}
}

// Stateless reports whether an object of these params holds nothing, not even an ID that others
// refer to, so that one made again is as good as the first.
func Stateless(params Params) bool {
	switch params.(type) {
	case *Rule, *RouterInterface, *Association, *Interface, *Keypair, *Listener, *Monitor, *Member, *Record, *CatalogEndpoint, *ContainerKey:
		return true
	default:
		return false
	}
}

// LostWith says what goes for good with an object that a spec no longer has, or "" if nothing does.
func LostWith(params Params) string {
	switch params.(type) {
	case *Volume, *Database:
		return "all its data"
	case *Grant:
		return "every credential that has been handed out: they are revoked at once, and a new one is issued"
	default:
		return ""
	}
}

// Takes lists the objects that the cloud may delete unasked along with this one.
func Takes(params Params, seen Facts) (refs []Ref) {
	server, ok := params.(*Server)
	if ok && seen.TakesPort {
		refs = append(refs, server.Port)
	}
	if ok && seen.TakesDisk && server.BootVolume != "" {
		refs = append(refs, server.BootVolume)
	}
	return refs
}
