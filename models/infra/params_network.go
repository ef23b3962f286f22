package infra

import "strings"

// ExtraPort starts the key of each port of a server but its first, and the network's name ends it.
const ExtraPort = "port:"

// Association has a floating IP that is only held lead to a port.
type Association struct {
	Address Ref `json:"address"`
	Port    Ref `json:"port"`
}

// Type implements Params.
func (*Association) Type() Type { return "floating_ip_association" }

// CanUpdate allows another port.
func (a *Association) CanUpdate(from Params, _ Facts) bool {
	was, ok := from.(*Association)
	return ok && was.Address == a.Address
}

// Interface plugs a port into a server, which has its first without one.
type Interface struct {
	Server Ref `json:"server"`
	Port   Ref `json:"port"`
}

// Type implements Params.
func (*Interface) Type() Type { return "server_interface" }

// IsIPv6 reports whether its range is.
func (s *Subnet) IsIPv6() bool { return strings.Contains(s.CIDR, ":") }

// Opening is a rule that lets SSH in, and that a port has from outside its spec.
type Opening struct {
	// Group is an ID, DefaultGroup, or Unfiltered.
	Group, From string
}

// What an Opening has in place of a group's ID.
const (
	DefaultGroup = "default"
	// Unfiltered is for a port that has its port security switched off.
	Unfiltered = "none"
)

// Openings is a list in one string, so that Facts can be compared.
type Openings string

// With adds one.
func (all Openings) With(o Opening) Openings { return all + Openings(o.Group+"="+o.From+";") }

// List returns them in the order that they were added.
func (all Openings) List() (list []Opening) {
	for text := range strings.SplitSeq(string(all), ";") {
		if group, from, ok := strings.Cut(text, "="); ok {
			list = append(list, Opening{group, from})
		}
	}
	return list
}
