package simcloud

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
)

// physicalNetwork is the one that carries VLANs.
const physicalNetwork = "physnet1"

const (
	maxVLAN = 4094
	vlanMTU = 1500
)

// A segment is how a network is carried. It is zero for an overlay, which is what a member gets.
type segment struct {
	Type     string   `json:"provider:network_type,omitempty"`
	Physical string   `json:"provider:physical_network,omitempty"`
	Number   looseInt `json:"provider:segmentation_id,omitempty"`
}

// A looseInt may come as a string, as the openstack command sends it.
type looseInt int

func (n *looseInt) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(bytes.Trim(data, `"`), (*int)(n))
}

func (g segment) String() string { return fmt.Sprint(g.Physical, "/", g.Number) }

// addSegment adds the fields that only an admin sees.
func addSegment(view object, n *network) {
	g := cmp.Or(n.Segment, segment{Type: "vxlan", Number: 1 + looseInt(crc32.ChecksumIEEE([]byte(n.ID))%(1<<24-1))})
	view["provider:network_type"], view["provider:physical_network"] = g.Type, nullable(g.Physical)
	view["provider:segmentation_id"] = g.Number
}

var segmentFields = []string{"provider:network_type", "provider:physical_network", "provider:segmentation_id"}

// claimSegment checks a new network's segment, and picks a VLAN if it names none.
func (s *state) claimSegment(g *segment) error {
	if g.Type == "vlan" && g.Number == 0 {
		g.Physical, g.Number = cmp.Or(g.Physical, physicalNetwork), 1
		for g.Number < maxVLAN && s.networks.count("segment", g.String()) > 0 {
			g.Number++
		}
	}
	switch {
	case *g == segment{}:
		return nil
	case g.Type == "":
		return invalidInput("network_type required")
	case g.Type != "vlan":
		return invalidInput("network_type value '%s' not supported", g.Type)
	case g.Physical == "":
		return invalidInput("segmentation_id requires physical_network for VLAN provider network")
	case g.Physical != physicalNetwork:
		return invalidInput("physical_network '%s' unknown for VLAN provider network", g.Physical)
	case g.Number < 1 || g.Number > maxVLAN:
		return invalidInput("segmentation_id out of range (1 through %d)", maxVLAN)
	case s.networks.count("segment", g.String()) > 0:
		return conflict("Unable to create the network. The VLAN %d on physical network %s is in use.", g.Number, g.Physical).as("VlanIdInUse")
	}
	return nil
}
