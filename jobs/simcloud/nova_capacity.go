package simcloud

import (
	"fmt"
	"slices"
)

// SetZoneFull takes away a zone's capacity, or gives it back. A server or database that is then placed
// there ends in ERROR with "No valid host"; one that names no zone goes to another. Like a fault, this
// is not saved. It panics on a zone that the cloud doesn't have.
func (c *Cloud) SetZoneFull(zone string, full bool) {
	if !slices.Contains(zones, zone) {
		panic(fmt.Sprintf("simcloud: there is no zone %q", zone))
	}
	c.edit(func(s *state) { s.full[zone] = full })
}

// zonesWithRoom are where a server that asks for a zone, or for none, can go.
func (s *state) zonesWithRoom(asked string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(zone string) bool { return s.full[zone] || asked != "" && zone != asked })
}
